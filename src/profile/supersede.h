// An edit to a function changes its callers' contracts too, so the data of a build goes as a whole
// when a newer one disagrees with it about anything.
#pragma once

#include "profile/layer.h"

#include <optional>
#include <vector>

namespace tacit::profile {

/// Removes the layers that a newer one with a passing run conflicts with. Gives a line for the user
/// if there were any.
std::optional<std::string> dropSuperseded(std::vector<Layer>& layers);

/// With each batch counted once.
summary::Tally tallyOf(std::span<const Layer> layers);

} // namespace tacit::profile
