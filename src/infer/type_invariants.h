// What holds of a type's fields on entry to and exit from each of its public operations.
#pragma once

#include "infer/observation.h"
#include "infer/redundancy.h"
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

/// Includes the suppressed invariants.
std::map<TypeKey, model::Contract> inferTypes(const summary::Summaries& summaries);

/// The invariants of the types that `point` is an operation of, on entry or on exit.
std::vector<Premise> typePremises(const model::Point& point,
                                  const std::map<TypeKey, model::Contract>& types,
                                  bool model::TypeView::* applies);

} // namespace tacit::infer
