// Runs the families over a point's routes, scope by scope.
#pragma once

#include "infer/state_claims.h"

namespace tacit::infer {

struct Surveyed {
  Finding finding;
  /// The timed values that it mentions.
  std::vector<model::Expr> leaves;
  IndexSet routes;
};

using Presence = std::function<bool(const Route& route, const model::Expr& leaf)>;

/// What held of the values that `isPresent` admits, each on the `routes` where it does.
std::vector<Surveyed> surveyRoutes(const ObservedPoint& point, const IndexSet& routes,
                                   const Presence& isPresent);

/// The routes among `routes` that a guard must exclude, because they lack one of the claim's
/// values although it could be read there.
IndexSet routesWithout(const ObservedPoint& point, const IndexSet& routes,
                       const Surveyed& surveyed);

} // namespace tacit::infer
