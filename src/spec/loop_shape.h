// Knows a loop again when loops around it have come or gone, or its variables have new names.
#pragma once

#include "spec/spec.h"

#include <span>
#include <utility>
#include <vector>

namespace tacit::spec {

/// Empty for a function, and for a loop whose body is not described.
LoopShape shapeOf(const model::Point& point);

/// Whether they differ in nothing but the names of their variables.
bool haveSameCode(const LoopShape& a, const LoopShape& b);

/// Whether the loop may now do the same work in other steps, as when it counts down instead of up.
/// That takes a change to both its test and the rest, or to its variables. A slip changes one part.
bool isRewritten(const LoopShape& saved, const LoopShape& present);

/// For the subjects of one function in two versions, the positions of those that go together.
/// Equal subjects may repeat.
std::vector<std::pair<std::size_t, std::size_t>>
pairWithinFunction(std::span<const Subject* const> saved, std::span<const Subject* const> present);

} // namespace tacit::spec
