#include "infer/point_survey.h"

#include "infer/output_cases.h"

namespace tacit::infer {
namespace {

using model::Expr;

constexpr std::size_t kMostScopes = 12;
constexpr std::size_t kMostImportedScopes = 48;

} // namespace

std::vector<Surveyed> surveyRoutes(const ObservedPoint& point, const IndexSet& routes,
                                   const Presence& isPresent) {
  std::vector<std::pair<Expr, IndexSet>> presence;
  std::unordered_map<Expr, std::size_t> order;
  for (const std::size_t index : routes.list()) {
    for (const Expr& leaf : point[index].seen().meanings()) {
      if (leaf.is(model::Op::Unknown) || leaf.contains(model::Op::Internal) ||
          !isPresent(point[index], leaf))
        continue;
      const auto [entry, isNew] = order.try_emplace(leaf, presence.size());
      if (isNew) presence.emplace_back(leaf, IndexSet());
      presence[entry->second].second.insert(index);
    }
  }
  // A fit states a later column in terms of earlier ones.
  std::ranges::stable_partition(presence,
                                [&](const auto& entry) { return point.isEntryState(entry.first); });

  std::ranges::stable_partition(presence,
                                [](const auto& entry) { return entry.first != model::returned(); });

  const auto related = [&](const Expr& a, const Expr& b) { return point.related(a, b); };
  std::vector<Surveyed> results;
  for (const Scope& scope :
       scopesOf(presence, point.point().imported ? kMostImportedScopes : kMostScopes)) {
    const Observation seen = point.join(scope.members, scope.leaves);
    for (Finding& finding : runFamilies({seen, point.hints(), related, point.isLoop(),
                                         point.point().imported, point.isLoop()})) {
      if (!scope.owns(finding)) continue;
      std::vector<Expr> leaves;
      leaves.reserve(finding.columns.size());
      for (const Position at : finding.columns) leaves.push_back(scope.leaves[at]);
      results.push_back({std::move(finding), std::move(leaves), scope.members});
    }
  }
  return results;
}

IndexSet routesWithout(const ObservedPoint& point, const IndexSet& routes,
                       const Surveyed& surveyed) {
  IndexSet lacking;
  for (const std::size_t index : (routes - surveyed.routes).list()) {
    const Route& route = point[index];
    const auto isUnreadable = [&](const Expr& leaf) {
      return !route.seen().has(leaf) && isBehindNull(route, leaf);
    };
    if (std::ranges::none_of(surveyed.leaves, isUnreadable)) lacking.insert(index);
  }
  return lacking;
}

} // namespace tacit::infer
