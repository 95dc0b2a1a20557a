// Fields that hold rubbish at some moment when their type's invariant is due.
#pragma once

#include "infer/claim.h"
#include "infer/type_invariants.h"

namespace tacit::infer {

/// Those that a constructor has not written when it ends, or when it calls a public method of the
/// object. They are spelled as fields of `*this`.
std::vector<model::Expr> unsetFields(const TypeUses& uses);

/// On entry to a constructor no field is set, and a reference member is not yet bound.
void suppressUnconstructed(const model::Point& point, std::span<Claim> claims);

} // namespace tacit::infer
