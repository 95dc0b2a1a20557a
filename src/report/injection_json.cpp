#include "base/files.h"
#include "report/injection.h"
#include "report/json.h"

namespace tacit::report {
namespace {

Json withRate(Json fields, const inject::Rate& rate) {
  fields["rate"] = orNull(rate.share());
  fields["low"] = rate.interval().first;
  fields["high"] = rate.interval().second;
  return fields;
}

Json talliesJson(const inject::Tallies& tallies) {
  Json all;
  for (std::size_t outcome = 0; outcome < tallies.size(); ++outcome) {
    const auto& [rate, latency] = tallies.at(outcome);
    all[inject::kOutcomeNames.at(outcome)] = withRate(
        {{"faults", rate.trials}, {"detected", rate.hits}, {"median_latency", orNull(latency)}},
        rate);
  }
  return all;
}

Json detectorJson(const inject::Detector& detector) {
  return withRate(
      {{"id", detector.id},
       {"name", detector.title},
       {"file", detector.file.starts_with('/') ? displayPath(detector.file) : detector.file},
       {"holds", detector.text},
       {"tightness", detector.tightness},
       {"path_coverage", orNull(detector.pathCoverage)},
       {"cost", detector.cost},
       {"false_alarms", detector.falseAlarms},
       {"left_out", orNull(detector.leftOut)},
       {"optimised_away", detector.isProvedAway},
       {"own_values",
        {{"faults", detector.onOwnValues.trials}, {"detected", detector.onOwnValues.hits}}},
       {"first", detector.first},
       {"detected", detector.detected.hits}},
      detector.detected);
}

Json faultJson(const inject::Result& setting, const inject::Fault& fault) {
  const model::SiteMap::Site& site = setting.sites.sites[fault.site];
  const model::SiteMap::Function& function = setting.sites.functions[site.function];
  Json detections = Json::array();
  for (const auto& [detector, latency] : fault.detections)
    detections.push_back({{"id", setting.detectors[detector].id}, {"latency", latency}});
  return {{"number", fault.number},
          {"run", setting.runs[fault.run]},
          {"function", function.name},
          {"file", displayPath(function.file)},
          {"line", site.line},
          {"execution", fault.execution},
          {"variable", fault.victim},
          {"frame", fault.owner ? Json(setting.sites.functions[*fault.owner].name) : Json()},
          {"bit", fault.bit},
          {"outcome", inject::nameOf(fault.outcome)},
          {"ending", orNull(fault.ending)},
          {"detections", detections}};
}

Json functionsJson(const inject::Result& result) {
  Json functions = Json::array();
  for (const auto& [index, tallies] : result.functions) {
    const model::SiteMap::Function& function = result.sites.functions[index];
    functions.push_back({{"name", function.name},
                         {"file", displayPath(function.file)},
                         {"line", function.line},
                         {"outcomes", talliesJson(tallies)}});
  }
  return functions;
}

Json bandsJson(const inject::Result& result) {
  Json bands = Json::array();
  for (const auto& [from, to, rate] : result.bands)
    bands.push_back(withRate(
        {{"from", from}, {"to", to}, {"detectors", rate.trials}, {"detecting", rate.hits}}, rate));
  return {{"correlation", orNull(result.correlation)}, {"bands", bands}};
}

Json selectionJson(const inject::Selection& selection) {
  return {{"budget", selection.budget},
          {"overhead", selection.overhead},
          {"detectors", selection.detectors.size()},
          {"kept", selection.kept.hits},
          {"of", selection.kept.trials}};
}

} // namespace

std::string injectionAsJson(const inject::Result& result, bool all) {
  Json detectors = Json::array();
  for (const inject::Detector* detector : bestDetectorsFirst(result))
    detectors.push_back(detectorJson(*detector));
  const inject::Rate& alarms = result.falseAlarms;
  Json fields = {
      {"seed", result.seed},
      {"faults", result.faults.size()},
      {"runs", result.runs.size()},
      {"spec", result.specPath},
      {"flags", flagsOf(result)},
      {"outcomes", talliesJson(result.outcomes)},
      {"plain", result.plain ? Json{{"outcomes", talliesJson(result.plain->outcomes)},
                                    {"overhead", result.plain->overhead}}
                             : Json()},
      {"false_alarms", withRate({{"runs", alarms.trials}, {"alarmed", alarms.hits}}, alarms)},
      {"overhead", result.overhead},
      {"functions", functionsJson(result)},
      {"detectors", detectors},
      {"path_coverage", bandsJson(result)},
      {"selection", result.selection ? selectionJson(*result.selection) : Json()},
      {"notes", result.notes}};
  if (all)
    for (const inject::Fault& fault : result.faults)
      fields["injected"].push_back(faultJson(result, fault));
  return jsonDocument(fields);
}

std::string faultAsJson(const inject::Result& setting, const inject::Fault& fault,
                        const std::string& difference) {
  return jsonDocument({{"seed", setting.seed},
                       {"flags", flagsOf(setting)},
                       {"fault", faultJson(setting, fault)},
                       {"difference", orNull(difference)}});
}

} // namespace tacit::report
