// Ranks subpaths by how well they predict a failure.
#pragma once

#include "localize/scene.h"

namespace tacit::localize {

/// With one failing run, Sensitivity would be 0/0. It is 1 for a path that the run took.
PathScores scoresOf(const Runs& observed, const Runs& executed, std::uint32_t failedRuns);

struct RankedPath {
  NodeId node = PathTree::kRoot;
  PathScores scores;
  std::size_t folded = 0;
};

/// The paths of up to `longest` steps outside the tests, best first. Each has an Increase above 0,
/// and above that of every path that it goes on from.
std::vector<RankedPath> rankPaths(const Scene& scene, std::uint32_t longest);

/// The first `count` of `ranked` that are not near-duplicates of an earlier one: those share a
/// step with it, and their numbers of failing and of passing runs are within 5% of its runs.
std::vector<RankedPath> foldPaths(const Scene& scene, std::span<const RankedPath> ranked,
                                  std::size_t count);

Importances compareKindsOfPath(const Scene& scene, std::span<const RankedPath> ranked);

} // namespace tacit::localize
