#include "report/rules_json.h"

#include "base/files.h"
#include "report/changes.h"
#include "report/rule_violations.h"
#include "report/rules.h"

namespace tacit::report {
namespace {

Json eventPlaceAsJson(const model::EventPlace& place) {
  if (place.file.empty()) return {{"file", nullptr}, {"line", nullptr}, {"function", nullptr}};
  return {{"file", displayPath(place.file)},
          {"line", place.line},
          {"function", orNull(place.function)}};
}

Json breachesAsJson(const std::vector<model::Breach>& breaches, model::Scope scope) {
  Json list = Json::array();
  for (const model::Breach& each : breaches) list.push_back(jsonOf(each, scope));
  return list;
}

Json ruleAsClaim(const model::Rule& rule) {
  Json object = {{"role", "rule"}, {"when", nullptr}, {"holds", model::ruleText(rule)}};
  object.update(jsonOf(rule));
  return object;
}

Json findingAsJson(const temporal::Finding& finding) {
  Json object = jsonOf(finding.rule);
  object["support"] = finding.support;
  object["satisfaction"] = finding.satisfaction;
  object["standing"] = standingName(finding.standing);
  if (finding.faults == 0) return object;
  object["faults"] = finding.faults;
  object["violations"] = breachesAsJson(finding.breaches, finding.rule.scope);
  return object;
}

} // namespace

Json jsonOf(const model::Rule& rule) {
  return {{"pattern", model::patternName(rule.pattern)},
          {"first", rule.first},
          {"second", rule.second},
          {"scope", model::scopeName(rule.scope)}};
}

Json jsonOf(const model::Breach& breach, model::Scope scope) {
  Json object = {{"fault", model::faultName(breach.fault)}};
  object.update(eventPlaceAsJson(breach.place));
  object[std::string(model::scopeName(scope))] = breach.strand;
  object["other"] = breach.other.file.empty() ? Json() : eventPlaceAsJson(breach.other);
  object["run"] = orNull(breach.run);
  object["count"] = breach.count;
  return object;
}

Json jsonOf(const check::BrokenRule& broken, const std::string& specPath) {
  const model::Breach& first = broken.breaches.front();
  const model::EventPlace place = blamedPlace(broken, specPath);
  const std::string scope(model::scopeName(broken.rule.scope));
  Json object = {{"id", broken.id()},
                 {"kind", "rule"},
                 {"name", place.function.empty() ? broken.rule.first : place.function},
                 {"type", nullptr},
                 {"file", displayPath(place.file)},
                 {"line", place.line}};
  object.update(ruleAsClaim(broken.rule));
  object.update({{"expected", model::meaningOf(broken.rule)},
                 {"actual", headlineOf(broken)},
                 {"count", broken.count},
                 {"runs", broken.runs},
                 {"run", first.run},
                 {scope, first.strand},
                 {"values", Json::object({{scope, first.strand}})},
                 {"stack", place.function.empty() ? Json::array() : Json::array({place.function})},
                 {"places", breachesAsJson(broken.breaches, broken.rule.scope)},
                 {"spec_line", broken.line->source.line}});
  return object;
}

Json jsonOf(const check::UncheckedRule& unchecked) {
  const model::Rule& rule = unchecked.line->rule;
  Json object = {
      {"id", model::ruleId(rule)}, {"why", unchecked.why}, {"kind", "rule"}, {"name", rule.first}};
  object.update(ruleAsClaim(rule));
  object["spec_line"] = unchecked.line->source.line;
  return object;
}

Json jsonOf(const diff::RuleChange& change) {
  const auto side = [&](std::optional<model::Pattern> pattern) {
    if (!pattern) return Json::array();
    Json claim = ruleAsClaim({change.pair, *pattern});
    claim.update({{"certain", true}, {"example", nullptr}});
    return Json::array({claim});
  };
  Json object = {{"change", verdictName(verdictOf(change))},
                 {"kind", "rule"},
                 {"name", change.pair.first + " -> " + change.pair.second},
                 {"signature", ""},
                 {"ordinal", 0},
                 {"file", ""},
                 {"lost", side(change.before)},
                 {"gained", side(change.after)}};
  if (change.broken)
    object["lost"][0].update(
        {{"satisfaction", change.broken->satisfaction},
         {"violations", breachesAsJson(change.broken->breaches, change.pair.scope)}});
  return object;
}

std::string rulesAsJson(const temporal::Rules& rules) {
  Json document = {{"events", rules.events}, {"kinds", rules.kinds},    {"traces", rules.traces},
                   {"total", rules.total},   {"chains", Json::array()}, {"nearly", Json::array()},
                   {"rules", Json::array()}};
  for (const temporal::Chain& each : rules.chains)
    document["chains"].push_back({{"events", each.events},
                                  {"scope", model::scopeName(each.scope)},
                                  {"support", each.support}});
  for (const temporal::Finding& each : rules.nearly)
    document["nearly"].push_back(findingAsJson(each));
  std::string text = jsonDocument(document);
  if (rules.rules.empty()) return text;
  // There may be millions, which as one tree would take ten times the room of their text.
  text.resize(text.rfind(']'));
  for (const temporal::Finding& each : rules.rules)
    text.append("\n    ").append(withStrayBytesSpelled(findingAsJson(each)).dump()) += ',';
  text.pop_back();
  return text += "\n  ]\n}\n";
}

} // namespace tacit::report
