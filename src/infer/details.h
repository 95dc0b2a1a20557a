// Claims that a reader can do without, but that catch changes: which calls the code makes, when a
// loop goes on, and the cases of outputs that are too minor to show. All are read off the code, and
// their guards exclude the paths that never ran, so new inputs do not break them.
#pragma once

#include "infer/claim.h"
#include "infer/guards.h"
#include "infer/point_contract.h"

namespace tacit::infer {

/// Marks the suppressed claims that can serve as details.
void keepAsDetails(std::span<Claim> claims);

/// The details that speak of `model/conduct.h` or of `repeats()`. Changes the solver's types.
std::vector<model::Invariant> conductClaims(const Builds& builds, logic::Solver& solver);

/// Of a point whose conduct is stated: `when GUARD: called("f", a, b)` and the like.
std::vector<Claim> actClaims(ObservedPoint& point, GuardFinder& finder);

/// The same for the iterations that leave a loop, as its invariants. In `endless` they go round.
std::vector<Claim> lastActClaims(ObservedPoint& endless, GuardFinder& finder,
                                 const IndexSet& leaving);

/// `detail` under the `most` commonest guards, of those that exclude every route of `against`.
std::vector<Claim> guardedDetails(ObservedPoint& point, GuardFinder& finder,
                                  const model::Invariant& detail, const IndexSet& wanted,
                                  IndexSet against, std::size_t most);

/// The block that a trace is last known to reach.
model::BlockId lastKnownBlock(const model::Point& point, const logic::Trace& trace);

/// The blocks from which one that passes `test` can be reached, themselves included.
IndexSet blocksLeadingTo(const model::Point& point,
                         const std::function<bool(const model::Block&)>& test);

} // namespace tacit::infer
