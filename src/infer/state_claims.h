// Claims about the state at one moment, as against the exact value of an output: preconditions,
// loop invariants, and what can be said of outputs that no formula gives.
#pragma once

#include "infer/claim.h"
#include "infer/families.h"
#include "infer/guards.h"

namespace tacit::infer {

/// The `requires` of a function or the `invariant`s of a loop.
std::vector<Claim> entryClaims(ObservedPoint& point, GuardFinder& guards);

/// Over all finished routes, for each returned value, and for each cluster of the `earlier`
/// claims, which are the exact ones and those on entry.
std::vector<Claim> exitClaims(ObservedPoint& point, GuardFinder& guards,
                              std::span<const Claim> earlier);

/// The rank and the test of confidence are filled in.
Claim claimOf(const Finding& finding, model::Role role, std::uint64_t samples);

/// Values that are present together on the same members of a collection.
struct Scope {
  IndexSet members;
  /// Those present on at least these members.
  std::vector<model::Expr> leaves;
  /// Those present on no others. A claim without one belongs to a wider scope.
  std::unordered_set<model::Expr> own;

  bool owns(const Finding& finding) const;
};

/// The widest scopes first, and no more than `most`.
std::vector<Scope> scopesOf(std::span<const std::pair<model::Expr, IndexSet>> presence,
                            std::size_t most);

} // namespace tacit::infer
