// Brings the claims about sequences and polynomials in beside the others.
#pragma once

#include "infer/claim.h"
#include "infer/observed_point.h"
#include "infer/type_invariants.h"

namespace tacit::infer {

/// What held of the sequences on `routes`. With `asEnsured`, a `requires` is spelled as of the
/// exit.
std::vector<Claim> sequenceClaims(const ObservedPoint& point, const IndexSet& routes,
                                  bool asEnsured = false);

/// A loop stops reading a string or list for a while once it was too long. If it walks along that
/// one, it may have missed just the short rest that would break a claim.
void suppressIfPartlyRead(const ObservedPoint& point, std::span<Claim> claims);

/// Adds to `notes` the bounds that were hit.
std::vector<Claim> polynomialClaims(const ObservedPoint& point, std::vector<std::string>& notes);

std::vector<Claim> typeSequenceClaims(const TypeUses& uses);

} // namespace tacit::infer
