#include "base/files.h"
#include "report/json.h"
#include "report/localization.h"

namespace tacit::report {
namespace {

template <class Item, class Convert>
Json arrayOfEach(const std::vector<Item>& items, Convert convert) {
  Json array = Json::array();
  for (const Item& item : items) array.push_back(convert(item));
  return array;
}

Json runsAsJson(const localize::Runs& runs) {
  return {{"passed", runs.passed}, {"failed", runs.failed}};
}

/// The location, and then `fields`.
Json located(const localize::Location& location, const Json& fields = Json::object()) {
  Json json = {{"file", displayPath(location.file)},
               {"line", location.line},
               {"function", location.function},
               {"source", location.source}};
  json.update(fields);
  return json;
}

Json suspectAsJson(const localize::Suspect& line) {
  Json json = located(line, {{"score", line.score},
                             {"rank", line.rank},
                             {"last_rank", line.lastRank},
                             {"passed", line.ran.passed},
                             {"failed", line.ran.failed},
                             {"evidence", line.evidence}});
  Json& scores = json["scores"];
  for (std::size_t formula = 0; formula < line.byFormula.size(); ++formula)
    scores[std::string(localize::kFormulaNames[formula])] = line.byFormula[formula];
  scores["paths"] = line.byPaths;
  scores["screeners"] = line.byScreeners;
  if (!line.clues.empty()) json["clues"] = line.clues;
  return json;
}

Json stepAsJson(const localize::Step& step) {
  return located(
      step,
      {{"condition", step.condition}, {"taken", step.taken}, {"within_macro", step.isWithinMacro}});
}

Json branchAsJson(const localize::Branch& branch) {
  Json json = stepAsJson(branch);
  json["score"] = branch.score;
  json.update(runsAsJson(branch.ran));
  return json;
}

Json pathAsJson(const localize::Path& path) {
  return {{"importance", path.importance},
          {"increase", path.increase},
          {"sensitivity", path.sensitivity},
          {"context", path.context},
          {"observed", runsAsJson(path.observed)},
          {"executed", runsAsJson(path.executed)},
          {"folded", path.folded},
          {"steps", arrayOfEach(path.steps, stepAsJson)},
          {"invariants", arrayOfEach(path.invariants, [](const localize::PathInvariant& each) {
             return Json{{"function", each.function}, {"claim", each.claim}};
           })}};
}

Json screenedPointAsJson(const localize::ScreenedPoint& point) {
  return located(point, {{"id", point.id},
                         {"what", point.what},
                         {"violations", point.violations},
                         {"range", point.range},
                         {"bitmask", point.bitmask},
                         {"bloom", point.bloom},
                         {"cost", orNull(point.cost)},
                         {"distance", orNull(point.distance)},
                         {"selected", point.selected}});
}

Json brokenAsJson(const localize::BrokenInvariant& broken) {
  return located(broken,
                 {{"claim", broken.claim}, {"values", broken.values}, {"runs", broken.runs}});
}

Json failureAsJson(const localize::FailedRun& run) {
  return {{"name", run.name},
          {"reason", run.reason},
          {"last_steps", arrayOfEach(run.lastSteps, stepAsJson)},
          {"violates",
           {{"alarms", run.alarms},
            {"range", run.range},
            {"bitmask", run.bitmask},
            {"bloom", run.bloom}}},
          {"invariants_broken", orNull(run.invariantsBroken)}};
}

} // namespace

std::string localizationAsJson(const localize::Result& result) {
  const localize::Importances& means = result.importances;
  Json json = {{"method", localize::kMethodNames.at(static_cast<std::size_t>(result.method))},
               {"formula", localize::kFormulaNames.at(static_cast<std::size_t>(result.formula))},
               {"runs", runsAsJson(result.runs)},
               {"lines_run", result.linesRun},
               {"lines", arrayOfEach(result.lines, suspectAsJson)},
               {"branches", arrayOfEach(result.branches, branchAsJson)},
               {"paths", arrayOfEach(result.paths, pathAsJson)},
               {"mean_importance",
                {{"subpaths", means.subpaths},
                 {"branches", means.branches},
                 {"whole_paths", orNull(means.wholePaths)}}},
               {"screeners", arrayOfEach(result.points, screenedPointAsJson)},
               {"fault", result.fault ? located(*result.fault) : Json()},
               {"broken", arrayOfEach(result.broken, brokenAsJson)},
               {"failures", arrayOfEach(result.failures, failureAsJson)},
               {"notes", result.notes}};
  if (!result.clueNames.empty()) json["clues"] = result.clueNames;
  return jsonDocument(json);
}

} // namespace tacit::report
