// The contract of one function or loop.
#pragma once

#include "infer/type_invariants.h"

namespace tacit::infer {

/// The summaries of one point: one for each build in which its body differed.
using Builds = std::vector<const summary::PointSummary*>;

/// By `model::Point::identity`.
std::map<std::string, Builds> buildsByPoint(const summary::Summaries& summaries);

/// The name, place and counts, with no invariants yet.
model::Contract headingOf(const Builds& builds);

/// Includes the suppressed invariants.
model::Contract inferPoint(const Builds& builds, const std::map<TypeKey, model::Contract>& types,
                           logic::Solver& solver, bool withDetails = false);

} // namespace tacit::infer
