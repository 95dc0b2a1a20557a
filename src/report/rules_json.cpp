#include "report/rules_json.h"

#include "base/files.h"
#include "report/rules.h"

namespace tacit::report {
namespace {

Json eventPlaceAsJson(const model::EventPlace& place) {
  if (place.file.empty()) return {{"file", nullptr}, {"line", nullptr}, {"function", nullptr}};
  return {{"file", displayPath(place.file)},
          {"line", place.line},
          {"function", place.function.empty() ? Json() : Json(place.function)}};
}

Json findingAsJson(const temporal::Finding& finding) {
  Json object = jsonOf(finding.rule);
  object["support"] = finding.support;
  object["satisfaction"] = finding.satisfaction;
  object["standing"] = standingName(finding.standing);
  if (finding.faults == 0) return object;
  object["faults"] = finding.faults;
  object["violations"] = Json::array();
  for (const model::Breach& each : finding.breaches)
    object["violations"].push_back(jsonOf(each, finding.rule.scope));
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
  object["run"] = breach.run.empty() ? Json() : Json(breach.run);
  object["count"] = breach.count;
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
