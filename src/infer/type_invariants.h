// What holds of a type's fields on entry to and exit from each of its public operations.
#pragma once

#include "infer/observation.h"
#include "logic/solver.h"
#include "model/contract.h"
#include "summary/point_summary.h"

namespace tacit::infer {

struct TypeUses {
  const model::TypeView* declaration = nullptr;
  std::vector<std::pair<const summary::PointSummary*, const model::TypeView*>> views;
};

/// By the name of the type, and its file.
using TypeKey = std::pair<std::string, std::string>;
std::map<TypeKey, TypeUses> typeUses(const summary::Summaries& summaries);

/// Each group's rows at each moment when the invariant must hold, with the fields of `*this`.
std::vector<Observation> sightingsOf(const TypeUses& uses);

/// Includes the suppressed invariants. `inherited` are those of its base classes.
model::Contract inferType(const TypeUses& uses, std::span<const model::Contract* const> inherited,
                          logic::Solver& solver);

/// An invariant of a type, which speaks of `*this`, said of `object`.
model::Expr invariantOf(const model::Expr& object, const model::Expr& invariant);

} // namespace tacit::infer
