#include "localize/paths.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace tacit::localize {
namespace {

constexpr std::size_t kPathsCompared = 5;

bool areNearlyEqual(const Runs& a, const Runs& b) {
  constexpr double kTolerance = 0.05;
  const auto isClose = [&](double x, double y) {
    return std::abs(x - y) <= kTolerance * a.total();
  };
  return isClose(a.failed, b.failed) && isClose(a.passed, b.passed);
}

double meanOfTheBest(std::vector<double> importances) {
  std::ranges::sort(importances, std::greater{});
  importances.resize(kPathsCompared);
  double sum = 0;
  for (const double importance : importances) sum += importance;
  return sum / kPathsCompared;
}

double meanOfFolded(const Scene& scene, std::span<const RankedPath> ranked) {
  std::vector<double> importances;
  for (const RankedPath& path : foldPaths(scene, ranked, kPathsCompared))
    importances.push_back(path.scores.importance);
  return meanOfTheBest(std::move(importances));
}

double meanOfWholePaths(const Scene& scene) {
  std::set<std::pair<std::string, std::string>> product;
  for (const Line& line : scene.spectrum.lines()) {
    const model::SiteFunction& function = scene.program.table().functions[line.function];
    product.emplace(scene.program.fileOf(function).path, function.name);
  }
  std::vector<double> importances;
  for (const auto& [fingerprint, body] : scene.evidence.bodies)
    if (product.contains({body.file, body.function}))
      for (const auto& [hash, runs] : body.paths)
        importances.push_back(
            scoresOf(body.entered, runs, scene.spectrum.totals().failed).importance);
  return meanOfTheBest(std::move(importances));
}

} // namespace

PathScores scoresOf(const Runs& observed, const Runs& executed, std::uint32_t failedRuns) {
  if (observed.total() == 0 || executed.total() == 0) return {};
  PathScores scores{.context = static_cast<double>(observed.failed) / observed.total()};
  scores.increase = (static_cast<double>(executed.failed) / executed.total()) - scores.context;
  if (executed.failed > 0)
    scores.sensitivity =
        executed.failed >= failedRuns ? 1 : std::log(executed.failed) / std::log(failedRuns);
  if (scores.increase > 0 && scores.sensitivity > 0)
    scores.importance = 2 / ((1 / scores.increase) + (1 / scores.sensitivity));
  return scores;
}

std::vector<RankedPath> rankPaths(const Scene& scene, std::uint32_t longest) {
  const PathTree& tree = scene.evidence.tree;
  // By node, the highest Increase from the root down to it.
  std::vector<double> highest(tree.nodes().size());
  std::vector<RankedPath> ranked;
  for (NodeId id = 1; id < highest.size(); ++id) {
    const PathTree::Node& node = tree[id];
    if (node.length > longest || node.executed.failed == 0) continue;
    const PathScores scores = scoresOf(scene.spectrum.observed(node.first), node.executed,
                                       scene.spectrum.totals().failed);
    highest[id] = std::max(highest[node.parent], scores.increase);
    if (scores.increase > highest[node.parent] && !scene.touchesTests(id))
      ranked.push_back({id, scores});
  }
  // Ids depend on the order of the runs, so the places of the steps settle a tie.
  const auto placesOf = [&](NodeId id) {
    std::vector<std::tuple<std::string_view, std::uint32_t, std::uint32_t>> places;
    for (const SiteId step : tree.stepsOf(id))
      places.emplace_back(scene.program.fileOf(scene.program.functionOf(step)).path,
                          scene.program.site(step).line, scene.program.site(step).ordinal);
    return places;
  };
  std::ranges::sort(ranked, [&](const RankedPath& a, const RankedPath& b) {
    const auto first = std::tuple(-a.scores.importance, -a.scores.increase, tree[a.node].length);
    const auto second = std::tuple(-b.scores.importance, -b.scores.increase, tree[b.node].length);
    return first != second ? first < second : placesOf(a.node) < placesOf(b.node);
  });
  return ranked;
}

std::vector<RankedPath> foldPaths(const Scene& scene, std::span<const RankedPath> ranked,
                                  std::size_t count) {
  const PathTree& tree = scene.evidence.tree;
  std::vector<RankedPath> kept;
  std::vector<std::vector<SiteId>> keptSteps;
  for (const RankedPath& path : ranked) {
    std::vector<SiteId> steps = tree.stepsOf(path.node);
    std::size_t twin = 0;
    while (twin < kept.size() &&
           !(areNearlyEqual(tree[kept[twin].node].executed, tree[path.node].executed) &&
             std::ranges::find_first_of(steps, keptSteps[twin]) != steps.end()))
      ++twin;
    if (twin < kept.size()) {
      ++kept[twin].folded;
    } else if (kept.size() < count) {
      kept.push_back(path);
      keptSteps.push_back(std::move(steps));
    }
  }
  return kept;
}

Importances compareKindsOfPath(const Scene& scene, std::span<const RankedPath> ranked) {
  Importances means{meanOfFolded(scene, ranked), meanOfFolded(scene, rankPaths(scene, 1)), {}};
  if (!scene.evidence.bodies.empty()) means.wholePaths = meanOfWholePaths(scene);
  return means;
}

} // namespace tacit::localize
