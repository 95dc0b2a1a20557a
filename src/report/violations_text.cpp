#include "report/violations.h"

#include "base/text.h"
#include "model/syntax.h"
#include "report/rule_violations.h"

#include <algorithm>
#include <map>

namespace tacit::report {
namespace {

constexpr std::size_t kMostViolationsInFull = 20;
constexpr std::size_t kMostFramesShown = 12;
constexpr std::size_t kMostUncheckedShown = 10;
constexpr std::size_t kMostFailedRunsShown = 10;

std::string tallyText(const check::Violation& violation) {
  const bool isLoop = violation.point->kind == model::Point::Kind::Loop;
  return counted(violation.count, isLoop ? "iteration" : "call") + " in " +
         counted(violation.runs, "run");
}

void addStack(Details& details, const check::Violation& violation) {
  const std::size_t shown = std::min(violation.stack.size(), kMostFramesShown);
  for (std::size_t i = 0; i < shown; ++i) {
    const check::Frame& frame = violation.stack[i];
    details.emplace_back(i == 0 ? "stack" : "",
                         frame.name + " at " + placeText(frame.file, frame.line));
  }
  if (violation.stackIsCut || shown < violation.stack.size()) details.emplace_back("", "...");
}

/// One line however long, as editors and CI logs look for it.
void addDiagnostic(Page& page, const std::string& place, bool isError, const std::string& message) {
  page.addLine({{place + ": ", Ink::Bold},
                {isError ? "error: " : "note: ", isError ? Ink::Bad : Ink::Keyword},
                {message}});
}

void addViolation(Page& page, const check::Violation& violation, const std::string& specPath,
                  bool inFull) {
  const std::string place = placeText(violation.point->file, violation.point->line);
  if (!inFull) {
    addDiagnostic(page, place, true,
                  headlineOf(violation) + ": " + spec::claimText(*violation.line));
    return;
  }
  page.addGap();
  addDiagnostic(page, place, true, headlineOf(violation) + " [" + violation.id() + ']');
  for (const auto& [word, text] : detailsOf(violation, specPath))
    page.addCode(label(2, word), {text, word == "when" ? Ink::Guard : Ink::Plain});
}

void addBrokenRule(Page& page, const check::BrokenRule& broken, const std::string& specPath,
                   bool inFull) {
  const model::EventPlace place = blamedPlace(broken, specPath);
  if (inFull) page.addGap();
  addDiagnostic(page, placeText(place.file, place.line), true,
                headlineOf(broken) + " [" + broken.id() + ']');
  if (!inFull) return;
  for (const auto& [word, text] : detailsOf(broken, specPath))
    page.addProse(label(2, word), {text});
}

void addUncheckedRules(Page& page, const check::Result& result, bool strict) {
  const std::vector<check::UncheckedRule>& rules = result.rules.unchecked;
  const std::size_t shown = strict ? rules.size() : std::min(rules.size(), kMostUncheckedShown);
  if (shown != 0 && result.unchecked.empty()) page.addGap();
  for (const auto& [line, why] : std::span(rules).first(shown))
    addDiagnostic(page, result.specPath + ':' + std::to_string(line->source.line), strict,
                  "rule " + model::ruleText(line->rule) + " not checked: " + why);
  if (shown < rules.size())
    addDiagnostic(page, result.specPath, false,
                  counted(rules.size() - shown, "more rule") +
                      " not checked; --strict or --format json lists them all");
}

/// The lines of one entry that have one reason are told together.
void addUnchecked(Page& page, const check::Result& result, bool strict) {
  std::vector<const check::Unchecked*> firsts;
  std::map<std::pair<const spec::Entry*, std::string>, std::size_t> counts;
  for (const check::Unchecked& each : result.unchecked)
    if (++counts[{each.entry, each.why}] == 1) firsts.push_back(&each);
  if (!strict) firsts.resize(std::min(firsts.size(), kMostUncheckedShown));
  if (!firsts.empty()) page.addGap();
  std::size_t untold = result.unchecked.size();
  for (const check::Unchecked* first : firsts) {
    const std::size_t count = counts[{first->entry, first->why}];
    addDiagnostic(page, result.specPath + ':' + std::to_string(first->line->source.line), strict,
                  counted(count, "line") + " of " + spec::titleOf(first->entry->subject) +
                      " not checked: " + first->why);
    untold -= count;
  }
  if (untold != 0)
    addDiagnostic(page, result.specPath, false,
                  counted(untold, "more line") +
                      " not checked; --strict or --format json lists them all");
}

void addFailedRuns(Page& page, std::span<const check::FailedRun> runs) {
  if (!runs.empty()) page.addGap();
  const Span lead = {"error: ", Ink::Bad};
  const std::size_t shown = std::min(runs.size(), kMostFailedRunsShown);
  for (const check::FailedRun& run : runs.first(shown))
    page.addLine({lead, {"the run failed: " + run.name + " (" + run.reason + ')'}});
  if (shown < runs.size())
    page.addLine(
        {lead,
         {counted(runs.size() - shown, "more run") + " failed; --format json lists them all"}});
}

} // namespace

std::string headlineOf(const check::Violation& violation) {
  const model::Point& point = *violation.point;
  const spec::Subject& subject = violation.entry->subject;
  if (subject.kind == model::Contract::Kind::Type)
    return point.name + (violation.onEntry ? " finds" : " leaves") + " an invariant of " +
           subject.name + " broken";
  const std::string loop = "loop " + std::to_string(point.ordinal) + " of " + point.name;
  switch (violation.invariant.role) {
  case model::Role::Requires: return "a call breaks a precondition of " + point.name;
  case model::Role::Ensures: return point.name + " breaks a postcondition";
  case model::Role::Invariant: return loop + " breaks an invariant";
  default: return loop + " breaks a step";
  }
}

std::string valuesText(const check::Evidence& evidence) {
  std::vector<std::string> values;
  values.reserve(evidence.values.size());
  for (const check::NamedValue& each : evidence.values)
    values.push_back(each.name + " = " + each.text);
  return joined(values, ", ");
}

Details detailsOf(const check::Violation& violation, const std::string& specPath) {
  Details details;
  const model::Invariant& invariant = violation.invariant;
  const check::Evidence& evidence = violation.evidence;
  if (invariant.when) details.emplace_back("when", model::print(*invariant.when));
  details.emplace_back(model::roleName(invariant.role), model::print(invariant.holds));
  if (!evidence.expected.empty()) {
    details.emplace_back("expected", evidence.expected);
    details.emplace_back("actual", evidence.actual);
  }
  if (!evidence.values.empty()) details.emplace_back("values", valuesText(evidence));
  details.emplace_back("run", violation.run);
  addStack(details, violation);
  details.emplace_back("spec", specPath + ':' + std::to_string(violation.line->source.line) +
                                   ", broken by " + tallyText(violation));
  return details;
}

std::string detailsAsText(const check::Violation& violation, const std::string& specPath) {
  return plainLines(detailsOf(violation, specPath));
}

std::string violationsAsText(const check::Result& result, bool strict, Style style) {
  Page page(style);
  for (std::size_t i = 0; i < result.violations.size(); ++i) {
    if (i == kMostViolationsInFull) page.addGap();
    addViolation(page, result.violations[i], result.specPath, i < kMostViolationsInFull);
  }
  for (std::size_t i = 0; i < result.rules.broken.size(); ++i) {
    if (i == kMostViolationsInFull) page.addGap();
    addBrokenRule(page, result.rules.broken[i], result.specPath, i < kMostViolationsInFull);
  }
  addFailedRuns(page, result.failedRuns);
  addUnchecked(page, result, strict);
  addUncheckedRules(page, result, strict);
  return page.text();
}

} // namespace tacit::report
