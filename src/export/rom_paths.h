// The paths through a body, and short patterns of key bits that tell some from the rest.
#pragma once

#include "model/path.h"

#include <map>
#include <set>

namespace tacit::exporting {

using PathKey = std::vector<model::Word>;

/// The keys of all paths, with no value absent. Nothing if there are more than `limit`.
std::optional<std::vector<PathKey>> allKeysOf(const model::Point& point, std::size_t limit);

/// The key bits that a block's selects and its end set.
std::vector<std::uint32_t> keyBitsOf(const model::Block& block);

/// The values that some key bits must have.
using KeyPattern = std::map<std::uint32_t, bool>;

/// Patterns that together match just the `chosen` of `keys`, which all differ.
std::vector<KeyPattern> patternsFor(std::span<const PathKey> keys,
                                    const std::set<std::size_t>& chosen);

} // namespace tacit::exporting
