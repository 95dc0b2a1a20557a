// Claims that a reader can do without, but that catch changes: which calls the code makes, when a
// loop goes on, and the cases of outputs that are too minor to show. All are read off the code, and
// their guards exclude the paths that never ran, so new inputs do not break them.
#pragma once

#include "infer/claim.h"
#include "infer/observed_point.h"
#include "infer/point_contract.h"

namespace tacit::infer {

/// Marks the suppressed claims that can serve as details.
void keepAsDetails(std::span<Claim> claims);

/// `when GUARD: called("f", a, b)`.
std::vector<Claim> callClaims(ObservedPoint& point, logic::Solver& solver);

/// For a loop, `when GUARD: repeats()` and its opposite. Changes the solver's types.
std::vector<Claim> repeatClaims(const Builds& builds, logic::Solver& solver);

} // namespace tacit::infer
