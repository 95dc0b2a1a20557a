// Leaves out what follows from something else.
#pragma once

#include "infer/claim.h"
#include "logic/solver.h"

namespace tacit::infer {

/// Something known before the claims are made.
struct Premise {
  model::Expr holds;
  /// In words: "the invariant of `Stack`".
  std::string source;
};

/// Suppresses each shown claim that follows from its guard, the types, the premises and the other
/// claims. All are in one form. Exact claims stand, and compound ones are only matched.
void suppressImplied(std::span<Claim> claims, std::span<const Premise> premises,
                     const logic::TypeOf& types, logic::Solver& solver);

/// `holds`, or `!when || holds`.
model::Expr asFormula(const model::Invariant& invariant);

} // namespace tacit::infer
