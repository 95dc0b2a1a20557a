// A spec's details say how a function or loop does its work, and a refactoring may change that. An
// outline of the code tells a slip, which leaves it as it was, from such a change.
#pragma once

#include "spec/cursor.h"
#include "spec/spec.h"

namespace tacit::spec {

Outline outlineOf(const model::Point& point);

/// What follows the keyword: `s3f2a t4 a3 c7: grow, memset`.
std::string outlineText(const Outline& outline);
Outline readOutline(Cursor& in);

/// Whether a detail that was learned from `saved` should still hold of `present`.
bool stillBinds(const Line& detail, const Outline& saved, const Outline& present);

} // namespace tacit::spec
