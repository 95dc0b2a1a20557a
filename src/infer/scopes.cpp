#include "infer/state_claims.h"

#include <cmath>

namespace tacit::infer {
namespace {

/// A stronger family ranks higher, so that it is the one kept when another follows from it.
double strengthOf(Family family) {
  switch (family) {
  case Family::Extremum: return 9;
  case Family::Constant: return 8;
  case Family::Equality: return 7.5;
  case Family::Linear: return 7;
  case Family::TestedOrder: return 6.5;
  case Family::Order: return 6;
  case Family::ValueSet: return 5.5;
  case Family::Congruence: return 5;
  case Family::Difference: return 4.5;
  case Family::NonZero: return 4;
  case Family::Bound: return 3.5;
  case Family::Inequality: return 3;
  }
  return 0;
}

} // namespace

Claim claimOf(const Finding& finding, model::Role role, std::uint64_t samples) {
  Claim claim;
  claim.role = role;
  claim.holds = finding.holds;
  claim.samples = samples;
  // Given `total == 3 * i`, `i >= 0` reads better than its equivalent, `i <= total`.
  const bool isFloor = finding.holds.is(model::Op::Ge) && finding.holds[1] == model::integer(0);
  claim.rank = (isFloor ? strengthOf(Family::Order) + 0.2 : strengthOf(finding.family)) +
               (0.1 * std::log10(static_cast<double>(samples)));
  if (!finding.doubt.empty())
    claim.suppress(model::Suppression::TooFewSamples, std::string(finding.doubt));
  return claim;
}

bool Scope::owns(const Finding& finding) const {
  return std::ranges::any_of(finding.columns,
                             [this](Position at) { return own.contains(leaves[at]); });
}

std::vector<Scope> scopesOf(std::span<const std::pair<model::Expr, IndexSet>> presence,
                            std::size_t most) {
  std::vector<Scope> scopes;
  for (const auto& [leaf, members] : presence) {
    if (members.empty()) continue;
    auto scope = std::ranges::find(scopes, members, &Scope::members);
    if (scope == scopes.end()) scope = scopes.insert(scope, {.members = members});
    scope->own.insert(leaf);
  }
  std::ranges::stable_sort(scopes, std::greater{}, [](const Scope& s) { return s.members.size(); });
  if (scopes.size() > most) scopes.resize(most);
  for (Scope& scope : scopes)
    for (const auto& [leaf, members] : presence)
      if (scope.members.within(members)) scope.leaves.push_back(leaf);
  return scopes;
}

} // namespace tacit::infer
