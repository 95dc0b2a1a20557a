// Path-conditioned postconditions: routes with one function for an output are clustered, and each
// cluster gets the shortest guard that tells it from the rest.
#pragma once

#include "infer/claim.h"
#include "infer/guards.h"

namespace tacit::infer {

/// Every output of a finished route, in the order that the code first produces them.
std::vector<model::Expr> outputsOf(const ObservedPoint& point);

/// The claims that give the exact value of `output`.
std::vector<Claim> casesOf(ObservedPoint& point, GuardFinder& guards, const model::Expr& output,
                           bool mayUseReturned = true);

/// Whether a place lies inside a member, and so is the business of that member's own operations.
bool isRemote(const model::Expr& place);

/// Whether `leaf` is missing from a route only because a pointer on the way to it was null, which
/// leaves a claim about it unchecked there.
bool isBehindNull(const Route& route, const model::Expr& leaf);

} // namespace tacit::infer
