#include "inject/detectors.h"

#include "base/text.h"
#include "spec/hardening.h"
#include "spec/match.h"
#include "spec/text.h"

#include <algorithm>
#include <charconv>

namespace tacit::inject {
namespace {

using model::Op;

/// Enough to tell hot code from cold, and each takes a call to the runtime for every check.
constexpr std::size_t kMostMeasuredRuns = 48;
constexpr double kTypicalLength = 4;
/// A variable's copy also keeps its loop from being vectorised, which no count of its work shows.
constexpr double kCopyFactor = 1.25;

Detector detectorOf(const spec::Spec& spec, const spec::Entry& entry, const spec::Line& line) {
  Detector detector{.id = spec::idOf(entry, line),
                    .title = spec::titleOf(entry.subject),
                    .file = entry.subject.file,
                    .text = spec::claimText(line),
                    .specLine = line.source.line,
                    .tightness = tightnessOf(line.holds)};
  if (entry.subject.kind != model::Contract::Kind::Type)
    detector.function = spec::currentName(spec, entry.subject.name);
  spec::forEachPart(line, [&](const model::Expr& part) {
    if (part.is(Op::Name) || part.is(Op::Member)) detector.names.push_back(part.text());
  });
  return detector;
}

/// In rough machine instructions, like the work of a site.
double workOf(const model::Expr& expr) {
  double work = expr.is(Op::Deref) || expr.is(Op::Index) ? 4 : 1;
  if (expr.is(Op::Integer) || expr.is(Op::Null)) work = 0;
  for (const model::Expr& operand : expr.operands()) work += workOf(operand);
  const bool scans = model::isQuantifier(expr) || expr.isCall("strlen") || expr.isCall("strcmp");
  return scans ? kTypicalLength * (work + 2) : work;
}

/// It is broken each time that `guard` holds, so its violations count those times.
spec::Line counterOf(const spec::Line& line, const std::optional<model::Expr>& guard) {
  return {.role = line.role, .when = guard, .holds = model::disjunction({})};
}

spec::Spec countingSpec(const spec::Spec& spec) {
  spec::Spec counting{
      .renames = spec.renames, .entries = spec.entries, .hardening = {.redundant = true}};
  for (spec::Entry& entry : counting.entries) {
    std::map<std::string, spec::Line> counters;
    for (const spec::Line& line : entry.lines)
      for (const spec::Line& counter : {counterOf(line, {}), counterOf(line, line.when)})
        if (line.origin != spec::Line::Origin::Rejected && !line.isDetail)
          counters.emplace(spec::claimText(counter), counter);
    entry.lines.clear();
    for (const auto& [text, counter] : counters) entry.lines.push_back(counter);
  }
  return counting;
}

/// For each run, how often each counter fired.
std::vector<std::vector<Firing>> timesApplied(const spec::Spec& spec,
                                              std::span<const std::size_t> runs, Baseline& baseline,
                                              Overlays& overlays) {
  return baseline.firingsUnder(overlays.checked({.text = spec::specText(countingSpec(spec))}),
                               runs);
}

std::vector<std::size_t> evenSample(const std::vector<std::size_t>& all) {
  std::vector<std::size_t> sample(std::min(all.size(), kMostMeasuredRuns));
  for (std::size_t at = 0; at < sample.size(); ++at)
    sample[at] = all[at * all.size() / sample.size()];
  return sample;
}

std::vector<double> executionsOfSites(const Baseline& baseline, std::span<const std::size_t> runs) {
  std::vector<double> executions(baseline.sites().sites.size());
  for (const std::size_t run : runs)
    for (const auto& [site, count] : baseline.trials()[run].counts)
      executions[site] += static_cast<double>(count);
  return executions;
}

double programWork(const model::SiteMap& map, const std::vector<double>& executions) {
  double work = 1;
  for (std::size_t site = 0; site < map.sites.size(); ++site)
    work += executions[site] * map.sites[site].work;
  return work;
}

void measureClaims(const spec::Spec& spec, Baseline& baseline, Overlays& overlays, Result& result) {
  const std::vector<std::size_t> runs = evenSample(baseline.allRuns());
  std::unordered_map<std::string, double> counts;
  for (const std::vector<Firing>& firings : timesApplied(spec, runs, baseline, overlays))
    for (const Firing& firing : firings) counts[firing.id] += static_cast<double>(firing.count);
  const double whole = programWork(baseline.sites(), executionsOfSites(baseline, runs));
  const DetectorIndex index = indexOf(result.detectors);
  for (const spec::Entry& entry : spec.entries) {
    for (const spec::Line& line : entry.lines) {
      if (line.origin == spec::Line::Origin::Rejected) continue;
      Detector& detector = result.detectors[index.at(spec::idOf(entry, line))];
      const double reached = counts[spec::idOf(entry, counterOf(line, {}))];
      const double applied = counts[spec::idOf(entry, counterOf(line, line.when))];
      // A namesake in another file does not fit the entry, but its own function does.
      if (reached != 0 && detector.leftOut.find("signature") != std::string::npos)
        detector.leftOut.clear();
      if (reached == 0 || !detector.leftOut.empty()) continue;
      detector.pathCoverage = std::min(applied / reached, 1.0);
      detector.cost =
          ((line.when ? reached * workOf(*line.when) : 0) + applied * workOf(line.holds)) / whole;
    }
  }
}

void measureSteadyLines(const Baseline& baseline, Result& result) {
  const model::SiteMap& map = baseline.sites();
  const std::vector<double> executions = executionsOfSites(baseline, baseline.allRuns());
  const double whole = programWork(map, executions);
  std::map<SteadyName, Detector*> byName;
  for (Detector& detector : result.detectors) {
    if (detector.steadyName.empty()) continue;
    byName[{detector.function, detector.steadyName}] = &detector;
    detector.leftOut = "the code that ran has no such variable, or keeps it in memory";
  }
  for (std::size_t index = 0; index < map.sites.size(); ++index) {
    const model::SiteMap::Site& site = map.sites[index];
    const model::SiteMap::Function& function = map.functions[site.function];
    result.shadowCost += executions[index] * site.shadowWork / whole;
    result.freesCost += executions[index] * site.freeWork / whole;
    for (const auto& [name, work] : site.steadyWork) {
      const auto found = byName.find(steadyNameOf(function.name, function.steadyNames[name]));
      if (found == byName.end()) continue;
      Detector& detector = *found->second;
      detector.leftOut.clear();
      detector.file = function.file;
      const double factor = detector.steadyName == spec::kAllMemory ? 1 : kCopyFactor;
      detector.cost += factor * executions[index] * work / whole;
      if (executions[index] != 0) detector.pathCoverage = 1;
    }
  }
}

} // namespace

std::vector<Detector> detectorsOf(const spec::Spec& spec) {
  std::vector<Detector> detectors;
  for (const spec::Entry& entry : spec.entries)
    for (const spec::Line& line : entry.lines)
      if (line.origin != spec::Line::Origin::Rejected)
        detectors.push_back(detectorOf(spec, entry, line));
  for (const spec::Steady& steady : spec.hardening.steady)
    for (const std::string& name : steady.names)
      detectors.push_back(
          {.id = spec::steadyId(steady.function, name),
           .title = steady.function == spec::kEveryFunction ? "globals" : steady.function,
           .function = spec::currentName(spec, steady.function),
           .text = "steady " + name,
           .specLine = steady.source.line,
           .steadyName = name,
           .tightness = 1});
  std::set<std::string> seen;
  std::erase_if(detectors, [&](const Detector& each) { return !seen.insert(each.id).second; });
  return detectors;
}

SteadyName steadyNameOf(const std::string& function, const std::string& listed) {
  if (!listed.starts_with(spec::kGlobalMark)) return {function, listed};
  return {std::string(spec::kEveryFunction), listed.substr(spec::kGlobalMark.size())};
}

DetectorIndex indexOf(const std::vector<Detector>& detectors) {
  DetectorIndex index;
  for (const Detector& detector : detectors) index.emplace(detector.id, index.size());
  return index;
}

double tightnessOf(const model::Expr& claim) {
  if (model::isQuantifier(claim)) return tightnessOf(claim[3]);
  switch (claim.op()) {
  case Op::Eq: {
    const bool isCongruence = claim[0].is(Op::Rem) && claim[0][1].is(Op::Integer) &&
                              claim[0][1].value() > 0 && claim[1].is(Op::Integer);
    return isCongruence ? 1 - (1 / static_cast<double>(claim[0][1].value())) : 1;
  }
  case Op::And: return 1 - ((1 - tightnessOf(claim[0])) * (1 - tightnessOf(claim[1])));
  case Op::Or: return tightnessOf(claim[0]) * tightnessOf(claim[1]);
  case Op::Not: return 1 - tightnessOf(claim[0]);
  default: return model::isComparison(claim.op()) && !claim.is(Op::Ne) ? 0.5 : 0;
  }
}

void markLeftOut(std::vector<Detector>& detectors, std::string_view list) {
  constexpr std::string_view kMark = ": not enforced in ";
  std::map<std::uint32_t, std::string_view> reasons;
  for (const std::string_view line : splitLines(list)) {
    const std::size_t mark = line.find(kMark);
    if (mark == std::string_view::npos) continue;
    std::uint32_t number = 0;
    std::from_chars(&line[line.rfind(':', mark - 1) + 1], &line[mark], number);
    reasons.emplace(number, line.substr(mark + 2));
  }
  for (Detector& detector : detectors)
    if (const auto reason = reasons.find(detector.specLine); reason != reasons.end())
      detector.leftOut = reason->second;
}

void dropIllSupported(spec::Spec& spec, std::uint64_t leastRuns, Baseline& baseline,
                      Overlays& overlays) {
  if (leastRuns == 0) return;
  std::unordered_map<std::string, double> support;
  const std::vector<std::size_t> all = baseline.allRuns();
  const std::vector<std::size_t> sample = evenSample(all);
  if (all.size() >= leastRuns && !spec.entries.empty())
    for (const std::vector<Firing>& firings : timesApplied(spec, sample, baseline, overlays)) {
      std::set<std::string> ids;
      for (const Firing& firing : firings) ids.insert(firing.id);
      for (const std::string& id : ids) support[id] += static_cast<double>(all.size());
    }
  for (spec::Entry& entry : spec.entries)
    std::erase_if(entry.lines, [&](const spec::Line& line) {
      return line.origin == spec::Line::Origin::Learned &&
             (line.isDetail || support[spec::idOf(entry, counterOf(line, line.when))] <
                                   static_cast<double>(leastRuns * sample.size()));
    });
  std::erase_if(spec.entries, [](const spec::Entry& entry) { return entry.lines.empty(); });
}

void measureDetectors(const spec::Spec& spec, Baseline& baseline, Overlays& overlays,
                      Result& result) {
  if (std::ranges::any_of(result.detectors,
                          [](const Detector& each) { return each.steadyName.empty(); }))
    measureClaims(spec, baseline, overlays, result);
  measureSteadyLines(baseline, result);
}

} // namespace tacit::inject
