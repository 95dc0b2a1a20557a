// As Tacit's own JSON, and as SARIF 2.1.0 for code-scanning services.
#include "report/violations.h"

#include "base/files.h"
#include "base/text.h"
#include "model/syntax.h"
#include "report/json.h"
#include "report/rule_violations.h"
#include "report/rules_json.h"

#include <cctype>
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
  const auto orNull = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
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

std::string uriOf(const std::string& path) {
  std::string uri = path.starts_with('/') ? "file://" : "";
  for (const char c : path) {
    const auto byte = static_cast<unsigned char>(c);
    if ((byte < 0x80 && std::isalnum(byte) != 0) ||
        std::string_view("/-._~").find(c) != std::string_view::npos)
      uri += c;
    else
      uri += {'%', "0123456789ABCDEF"[byte / 16], "0123456789ABCDEF"[byte % 16]};
  }
  return uri;
}

/// A lone brace would start a placeholder.
Json sarifMessage(std::string_view text) {
  std::string escaped;
  for (const char c : text) escaped.append(c == '{' || c == '}' ? 2 : 1, c);
  return {{"text", escaped}};
}

Json sarifLocation(const std::string& path, std::uint32_t line, const std::string& function = {}) {
  Json physical = {{"artifactLocation", {{"uri", uriOf(path)}}}};
  if (line != 0) physical["region"] = {{"startLine", line}};
  Json location = {{"physicalLocation", physical}};
  if (!function.empty())
    location["logicalLocations"] =
        Json::array({{{"fullyQualifiedName", function}, {"kind", "function"}}});
  return location;
}

Json sarifViolation(const check::Violation& violation, const std::string& specPath) {
  Json frames = Json::array();
  for (const check::Frame& frame : violation.stack)
    frames.push_back(
        {{"location", sarifLocation(displayPath(frame.file), frame.line, frame.name)}});
  Json claim = sarifLocation(specPath, violation.line->source.line);
  claim["message"] = sarifMessage(spec::claimText(*violation.line));
  const std::string text = headlineOf(violation) + ".\n" + detailsAsText(violation, specPath);
  return {{"ruleId", model::roleName(violation.invariant.role)},
          {"level", "error"},
          {"message", sarifMessage(trimmed(text))},
          {"locations", Json::array({frames.front()["location"]})},
          {"relatedLocations", Json::array({claim})},
          {"stacks", Json::array({{{"frames", frames}}})},
          {"occurrenceCount", violation.count},
          {"partialFingerprints", {{"tacitId/v1", violation.id()}}}};
}

Json sarifGap(const std::string& what, const std::string& why, const Json& location,
              const std::string& id, bool strict) {
  return {{"ruleId", "unchecked"},
          {"level", strict ? "error" : "note"},
          {"message", sarifMessage(what + " was not checked: " + why + '.')},
          {"locations", Json::array({location})},
          {"partialFingerprints", {{"tacitId/v1", id}}}};
}

Json sarifUnchecked(const check::Unchecked& unchecked, const std::string& specPath, bool strict) {
  return sarifGap("A line of " + spec::titleOf(unchecked.entry->subject), unchecked.why,
                  sarifLocation(specPath, unchecked.line->source.line), unchecked.id(), strict);
}

Json sarifBrokenRule(const check::BrokenRule& broken, const std::string& specPath) {
  const auto locationOf = [](const model::EventPlace& place) {
    return sarifLocation(displayPath(place.file), static_cast<std::uint32_t>(place.line),
                         place.function);
  };
  Json related = Json::array({sarifLocation(specPath, broken.line->source.line)});
  related[0]["message"] = sarifMessage(model::ruleText(broken.rule));
  if (const model::EventPlace& other = broken.breaches.front().other; !other.file.empty())
    related.push_back(locationOf(other));
  const std::string text = headlineOf(broken) + ".\n" + detailsAsText(broken, specPath);
  return {{"ruleId", "rule"},
          {"level", "error"},
          {"message", sarifMessage(trimmed(text))},
          {"locations", Json::array({locationOf(blamedPlace(broken, specPath))})},
          {"relatedLocations", related},
          {"occurrenceCount", broken.count},
          {"partialFingerprints", {{"tacitId/v1", broken.id()}}}};
}

Json sarifUnchecked(const check::UncheckedRule& unchecked, const std::string& specPath,
                    bool strict) {
  const model::Rule& rule = unchecked.line->rule;
  return sarifGap("The rule " + model::ruleText(rule), unchecked.why,
                  sarifLocation(specPath, unchecked.line->source.line), model::ruleId(rule),
                  strict);
}

Json sarifRules() {
  Json rules = Json::array();
  for (const auto& [id, text] :
       {std::pair("requires", "A function is called in a state that its spec rules out."),
        std::pair("ensures", "A function returns in a state that its spec rules out."),
        std::pair("invariant", "An invariant of a loop or of a type does not hold."),
        std::pair("step", "An iteration of a loop changes a value in a new way."),
        std::pair("rule", "Events come in an order that the spec rules out."),
        std::pair("unchecked", "No run put a line of the spec to the test.")})
    rules.push_back({{"id", id}, {"shortDescription", {{"text", text}}}});
  return rules;
}

Json sarifInvocation(const check::Result& result) {
  Json notifications = Json::array();
  for (const check::FailedRun& run : result.failedRuns)
    notifications.push_back(
        {{"level", "error"},
         {"message", sarifMessage("The run failed: " + run.name + " (" + run.reason + ").")}});
  for (const std::string& note : result.notes)
    notifications.push_back({{"level", "warning"}, {"message", sarifMessage(note)}});
  return {{"executionSuccessful", result.failedRuns.empty()},
          {"toolExecutionNotifications", notifications}};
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

std::string violationsAsSarif(const check::Result& result, bool strict) {
  Json results = Json::array();
  for (const check::Violation& each : result.violations)
    results.push_back(sarifViolation(each, result.specPath));
  for (const check::Unchecked& each : result.unchecked)
    results.push_back(sarifUnchecked(each, result.specPath, strict));
  for (const check::BrokenRule& each : result.rules.broken)
    results.push_back(sarifBrokenRule(each, result.specPath));
  for (const check::UncheckedRule& each : result.rules.unchecked)
    results.push_back(sarifUnchecked(each, result.specPath, strict));
  const Json run = {{"tool", {{"driver", {{"name", "tacit"}, {"rules", sarifRules()}}}}},
                    {"invocations", Json::array({sarifInvocation(result)})},
                    {"results", results}};
  const Json log = {{"$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/"
                                "schemas/sarif-schema-2.1.0.json"},
                    {"version", "2.1.0"},
                    {"runs", Json::array({run})}};
  return withStrayBytesSpelled(log).dump(2) + '\n';
}

} // namespace tacit::report
