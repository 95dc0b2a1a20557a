#include "infer/redundancy.h"

#include "infer/observation.h"
#include "model/syntax.h"

#include <unordered_set>

namespace tacit::infer {
namespace {

using model::Expr;
using model::Op;

constexpr std::size_t kMostPremises = 24;

struct Known {
  Expr holds;
  std::string source;
  std::vector<Expr> leaves;
  /// Whether it is simple enough for the solver.
  bool isPlain = true;
};

/// The premises that share a value with the claim, directly or through one other premise.
std::vector<const Known*> relevantTo(const std::vector<Expr>& leaves,
                                     std::span<const Known> known) {
  std::unordered_set<Expr> reached(leaves.begin(), leaves.end());
  std::vector<const Known*> relevant;
  for (int round = 0; round < 2; ++round) {
    for (const Known& premise : known) {
      const bool touches =
          std::ranges::any_of(premise.leaves, [&](const Expr& e) { return reached.contains(e); });
      if (touches && premise.isPlain && relevant.size() < kMostPremises &&
          std::ranges::count(relevant, &premise) == 0)
        relevant.push_back(&premise);
    }
    for (const Known* premise : relevant)
      reached.insert(premise->leaves.begin(), premise->leaves.end());
  }
  return relevant;
}

/// What implies the claim, in words, if anything does.
std::optional<std::string> sourceOf(const Claim& claim, std::span<const Known> known,
                                    const logic::TypeOf& types, logic::Solver& solver) {
  const Expr formula = asFormula(claim);
  for (const Known& premise : known)
    if (premise.holds == formula || premise.holds == claim.holds) return premise.source;
  if (claim.isCompound || !isEasyToSolve(formula, types)) return std::nullopt;

  const std::vector<const Known*> relevant = relevantTo(leavesOf(formula, types), known);
  // Each value of the claim must be constrained by something, or it cannot follow.
  for (const Expr& leaf : leavesOf(claim.holds, types)) {
    const auto constrains = [&](const Known* premise) {
      return std::ranges::count(premise->leaves, leaf) > 0;
    };
    const bool isBounded = !types(leaf).value().isSigned && claim.holds.operands().size() == 2 &&
                           leavesOf(claim.holds, types).size() == 2;
    if (!isBounded && std::ranges::none_of(relevant, constrains) &&
        !(claim.when && claim.when->contains(leaf)))
      return std::nullopt;
  }
  const auto follows = [&](std::span<const Known* const> from) {
    std::vector<Expr> premises;
    premises.reserve(from.size());
    for (const Known* premise : from) premises.push_back(premise->holds);
    return solver.implies(premises, formula) == logic::Answer::Yes;
  };
  if ((relevant.empty() && !claim.when) || !follows(relevant)) return std::nullopt;
  if (claim.when && follows({})) return "its condition";
  constexpr std::size_t kMostTriedAlone = 4;
  for (const Known* const& premise :
       std::span(relevant).first(std::min(relevant.size(), kMostTriedAlone)))
    if (relevant.size() == 1 || follows({&premise, 1})) return premise->source;
  return relevant.front()->source + " with other lines";
}

} // namespace

Expr asFormula(const model::Invariant& invariant) {
  return invariant.when ? binary(Op::Or, unary(Op::Not, *invariant.when), invariant.holds)
                        : invariant.holds;
}

void suppressImplied(std::span<Claim> claims, std::span<const Premise> premises,
                     const logic::TypeOf& types, logic::Solver& solver) {
  solver.setTypes(types);
  std::vector<Known> known;
  for (const Premise& premise : premises)
    known.push_back({premise.holds, premise.source, leavesOf(premise.holds, types)});
  std::vector<Claim*> order;
  for (Claim& claim : claims) {
    const bool staysPut = claim.determines && !claim.when &&
                          claim.suppression == model::Suppression::Idle &&
                          !claim.holds.contains(Op::Internal);
    if (claim.isShown() || staysPut) order.push_back(&claim);
  }
  std::ranges::stable_sort(order, std::greater{}, [](const Claim* claim) {
    return std::pair(claim->determines.has_value(), claim->rank);
  });
  for (const Claim* claim : order) {
    const Expr formula = asFormula(*claim);
    known.push_back({formula, "`" + model::print(claim->holds) + "`", leavesOf(formula, types),
                     !claim->isCompound && isEasyToSolve(formula, types)});
  }

  // The weakest go first, so of two claims that imply each other the stronger family stays.
  for (std::size_t at = order.size(); at-- > 0;) {
    if (order[at]->determines) break;
    const auto own = known.begin() + static_cast<std::ptrdiff_t>(premises.size() + at);
    Known taken = std::move(*own);
    const auto gap = known.erase(own);
    if (const auto source = sourceOf(*order[at], known, types, solver))
      order[at]->suppress(model::Suppression::Implied, "implied by " + *source);
    else
      known.insert(gap, std::move(taken));
  }
}

} // namespace tacit::infer
