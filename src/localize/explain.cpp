#include "localize/explain.h"

#include "base/files.h"
#include "localize/wording.h"

#include <fmt/core.h>

namespace tacit::localize {
namespace {

/// Of the failing runs, the share in which something must hold to be worth telling.
constexpr double kWorthTelling = 0.15;
/// Of a function's work.
constexpr double kWorthTellingIfDead = 0.5;

std::string placeOf(const Location& location, const Location& from) {
  return location.file == from.file
             ? fmt::format("line {}", location.line)
             : fmt::format("{}:{}", displayPath(location.file), location.line);
}

std::string describePath(const Scene& scene, NodeId path, const Location& from) {
  std::string text;
  for (const SiteId site : scene.evidence.tree.stepsOf(path)) {
    const Step step = scene.stepAt(site);
    text += (text.empty() ? "" : ", then ") + stepText(step);
    if (step.file != from.file || step.line != from.line) text += " at " + placeOf(step, from);
  }
  return text;
}

std::string describeValueSymptom(const Scene& scene, const Symptom& symptom) {
  const model::Site& site = scene.program.site(symptom.site);
  const std::string_view line = scene.sourceOf(symptom.site);
  if (site.kind == model::Site::Kind::Comparison && symptom.least == 0 && symptom.most == 0) {
    const std::optional<Sides> sides = sidesAt(line, site.column, site.name);
    return sides ? fmt::format("`{}` equals `{}`", sides->left, sides->right)
                 : "the two sides of " + site.name + " are equal";
  }
  return describeValue(site, line) + " is " + rangeText(site, symptom.least, symptom.most);
}

/// The first value at the line that a trusted screener rejects.
std::optional<std::string> describeViolation(const Scene& scene, LineId line) {
  for (const Story& story : scene.evidence.stories) {
    for (const Event& event : story.events) {
      const model::Site& site = scene.program.site(event.site);
      if (scene.spectrum.lineOf(event.site) != line || !site.hasValue()) continue;
      const SiteValues& values = scene.evidence.values[event.site];
      const Screeners violated = values.violatedBy(screenOf(event.value)) & values.trusted();
      if (!violated.any()) continue;
      const std::string passing =
          violated.range
              ? "only " + rangeText(site, lowestOf(values.trained), highestOf(values.trained))
              : "never that";
      return fmt::format("{} is {} in a failing run, and {} in the passing ones",
                         describeValue(site, scene.sourceOf(event.site)),
                         valueText(site, event.value), passing);
    }
  }
  return std::nullopt;
}

} // namespace

std::vector<std::string> explain(const Findings& findings, LineId line) {
  const Scene& scene = findings.scene;
  const Runs& all = scene.spectrum.totals();
  const Runs& ran = scene.spectrum.lines()[line].ran;
  const Location here = scene.locateLine(line);
  const LineSymptoms& own = findings.lines[line];
  std::vector<std::string> reasons = {"runs in " + runsText(ran, all)};

  const double bar = findings.symptoms.ofLine(line) + (kWorthTelling * findings.symptoms.best());
  Symptom path = own.branch;
  for (const Symptom& longer : {own.pathTo, own.pathFrom, own.pathThrough}) path.raiseTo(longer);
  if (path.gain > bar)
    reasons.push_back(describePath(scene, path.path, here) + ": " + runsText(path.runs, all));
  Symptom value = own.boundary;
  value.raiseTo(own.value);
  if (value.gain > bar && value.runs != own.branch.runs)
    reasons.push_back(describeValueSymptom(scene, value) + ": " + runsText(value.runs, all));
  if (findings.screeners[line] > kWorthTelling)
    if (auto violation = describeViolation(scene, line)) reasons.push_back(std::move(*violation));

  const Onset& onset = findings.sharp;
  const SiteId next = findings.sharp.precedes[line];
  if (onset.at[line] > kWorthTelling)
    reasons.emplace_back("the failing runs first stand out here");
  else if (onset.before[line] > kWorthTelling)
    reasons.push_back("runs just before the failing runs first stand out, at " +
                      placeOf(scene.locateSite(next), here));
  else if (onset.feeds[line] > kWorthTelling)
    reasons.emplace_back("gives a value to a line at which the failing runs first stand out");
  if (scene.spectrum.lines()[line].cutsOff > kWorthTellingIfDead)
    reasons.emplace_back(
        "a condition here goes the same way in every run, so most of its function never runs");
  if (findings.atTheEnd[line] > kWorthTelling)
    reasons.emplace_back("is among the last steps before a crash, hang or abort");
  if (findings.breaches && findings.breaches->blamedFor[line] != model::kNone) {
    const BrokenInvariant& broken =
        findings.breaches->invariants[findings.breaches->blamedFor[line]];
    reasons.push_back(fmt::format("{} breaks `{}`{}", broken.function, broken.claim,
                                  broken.values.empty() ? "" : " with " + broken.values));
  }
  return reasons;
}

} // namespace tacit::localize
