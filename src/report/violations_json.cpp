// As Tacit's own JSON.
#include "report/violations.h"

#include "base/files.h"
#include "base/text.h"
#include "model/syntax.h"
#include "report/json.h"
#include "report/rule_violations.h"
#include "report/rules_json.h"

#include <cmath>

namespace tacit::report {
namespace {

/// A number that JSON cannot hold is given as text.
Json valueAsJson(const check::NamedValue& named) {
  if (const auto* bytes = std::get_if<std::string>(&named.value)) return *bytes;
  if (const auto* real = std::get_if<double>(&named.value))
    return std::isfinite(*real) ? Json(*real) : Json(named.text);
  const Int number = std::get<Int>(named.value);
  if (number == static_cast<std::int64_t>(number)) return static_cast<std::int64_t>(number);
  if (number == static_cast<std::uint64_t>(number)) return static_cast<std::uint64_t>(number);
  return named.text;
}

Json violationAsJson(const check::Violation& violation) {
  const check::Evidence& evidence = violation.evidence;
  Json values = Json::object();
  for (const check::NamedValue& each : evidence.values) values[each.name] = valueAsJson(each);
  Json stack = Json::array();
  for (const check::Frame& frame : violation.stack) stack.push_back(frame.name);
  const spec::Subject& subject = violation.entry->subject;
  return {{"id", violation.id()},
          {"kind", model::kindName(subject.kind)},
          {"name", violation.point->name},
          {"type", orNull(subject.kind == model::Contract::Kind::Type ? subject.name : "")},
          {"file", displayPath(violation.point->file)},
          {"line", violation.point->line},
          {"role", model::roleName(violation.invariant.role)},
          {"when", jsonOf(violation.invariant.when)},
          {"holds", model::print(violation.invariant.holds)},
          {"expected", orNull(evidence.expected)},
          {"actual", orNull(evidence.actual)},
          {"count", violation.count},
          {"runs", violation.runs},
          {"run", violation.run},
          {"values", values},
          {"values_text", valuesText(evidence)},
          {"stack", stack},
          {"spec_line", violation.line->source.line}};
}

Json uncheckedAsJson(const check::Unchecked& unchecked) {
  return {{"id", unchecked.id()},
          {"why", unchecked.why},
          {"kind", model::kindName(unchecked.entry->subject.kind)},
          {"name", unchecked.entry->subject.name},
          {"role", model::roleName(unchecked.line->role)},
          {"when", jsonOf(unchecked.line->when)},
          {"holds", model::print(unchecked.line->holds)},
          {"spec_line", unchecked.line->source.line}};
}

} // namespace

std::string violationsAsJson(const check::Result& result) {
  Json document = {{"runs", result.runs},          {"runs_violating", result.runsViolating},
                   {"runs_failed", Json::array()}, {"checked", result.checkedLines()},
                   {"unchecked", Json::array()},   {"violations", Json::array()},
                   {"notes", result.notes}};
  for (const check::FailedRun& run : result.failedRuns)
    document["runs_failed"].push_back({{"run", run.name}, {"reason", run.reason}});
  for (const check::Unchecked& each : result.unchecked)
    document["unchecked"].push_back(uncheckedAsJson(each));
  for (const check::Violation& each : result.violations)
    document["violations"].push_back(violationAsJson(each));
  for (const check::UncheckedRule& each : result.rules.unchecked)
    document["unchecked"].push_back(jsonOf(each));
  for (const check::BrokenRule& each : result.rules.broken)
    document["violations"].push_back(jsonOf(each, result.specPath));
  return jsonDocument(document);
}

} // namespace tacit::report
