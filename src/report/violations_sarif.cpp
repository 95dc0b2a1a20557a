// As SARIF 2.1.0, for code-scanning services. The numbers are those of the standard's sections.
#include "report/violations.h"

#include "base/files.h"
#include "base/text.h"
#include "report/json.h"
#include "report/rule_violations.h"

#include <cctype>
#include <filesystem>

namespace tacit::report {
namespace {

constexpr std::string_view kHelpWithABreach =
    "Fix the code, or if the change is meant, run 'tacit check --accept' and commit the spec.";
constexpr std::string_view kHelpWithAGap =
    "Add a test, state a rename in the spec, or run 'tacit learn' and 'tacit save' again.";

/// A `file` URI may have no `..` in it (3.10.2).
std::string uriOf(const std::string& file) {
  const std::string path = std::filesystem::path(displayPath(file)).lexically_normal();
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

/// A lone brace would start a placeholder (3.11.5), and `[text](1)` would be a link (3.11.6).
Json sarifMessage(std::string_view text) {
  const bool looksLikeALink = text.find("](") != std::string_view::npos;
  std::string escaped;
  for (const char c : text) {
    if (looksLikeALink && (c == '[' || c == ']' || c == '\\')) escaped += '\\';
    escaped.append(c == '{' || c == '}' ? 2 : 1, c);
  }
  return {{"text", escaped}};
}

/// White space may not lay a message out (3.11.3).
template <class Broken>
Json sarifAccount(const Broken& broken, const std::string& specPath) {
  std::string text = harmless(headlineOf(broken)) + '.';
  for (const auto& [word, detail] : detailsOf(broken, specPath))
    text += (word.empty() ? "; " : '\n' + word + ": ") + harmless(detail);
  return sarifMessage(text);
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
    frames.push_back({{"location", sarifLocation(frame.file, frame.line, frame.name)}});
  Json claim = sarifLocation(specPath, violation.line->source.line);
  claim["message"] = sarifMessage(spec::claimText(*violation.line));
  return {{"ruleId", model::roleName(violation.invariant.role)},
          {"level", "error"},
          {"message", sarifAccount(violation, specPath)},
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
    return sarifLocation(place.file, static_cast<std::uint32_t>(place.line), place.function);
  };
  Json related = Json::array({sarifLocation(specPath, broken.line->source.line)});
  related[0]["message"] = sarifMessage(model::ruleText(broken.rule));
  if (const model::EventPlace& other = broken.breaches.front().other; !other.file.empty())
    related.push_back(locationOf(other));
  return {{"ruleId", "rule"},
          {"level", "error"},
          {"message", sarifAccount(broken, specPath)},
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
    rules.push_back(
        {{"id", id},
         {"shortDescription", sarifMessage(text)},
         {"fullDescription", sarifMessage(text)},
         {"help",
          sarifMessage(std::string_view(id) == "unchecked" ? kHelpWithAGap : kHelpWithABreach)}});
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

std::string violationsAsSarif(const check::Result& result, bool strict, std::string_view version) {
  Json results = Json::array();
  for (const check::Violation& each : result.violations)
    results.push_back(sarifViolation(each, result.specPath));
  for (const check::Unchecked& each : result.unchecked)
    results.push_back(sarifUnchecked(each, result.specPath, strict));
  for (const check::BrokenRule& each : result.rules.broken)
    results.push_back(sarifBrokenRule(each, result.specPath));
  for (const check::UncheckedRule& each : result.rules.unchecked)
    results.push_back(sarifUnchecked(each, result.specPath, strict));
  const Json run = {
      {"tool", {{"driver", {{"name", "tacit"}, {"version", version}, {"rules", sarifRules()}}}}},
      // It is required even where no result gives a column (3.14.27).
      {"columnKind", "unicodeCodePoints"},
      {"invocations", Json::array({sarifInvocation(result)})},
      {"results", results}};
  const Json log = {{"$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/"
                                "schemas/sarif-schema-2.1.0.json"},
                    {"version", "2.1.0"},
                    {"runs", Json::array({run})}};
  return withStrayBytesSpelled(log).dump(2) + '\n';
}

} // namespace tacit::report
