// Adds the code that writes rows, by the protocol of `wire/abi.h`.
#pragma once

#include "instrument/draft.h"
#include "instrument/runtime.h"

namespace tacit::instrument {

/// The room that the points' rows need. `drafts` has inner points first and the function last.
std::uint32_t frameWordsOf(const std::deque<Draft>& drafts);

/// The points get consecutive indexes from `firstPoint`, the function first.
void addProbes(Runtime& runtime, const std::deque<Draft>& drafts, std::uint32_t firstPoint);

/// Tells the runtime of each block of memory that the function frees.
void reportFrees(Runtime& runtime, Function& function);

} // namespace tacit::instrument
