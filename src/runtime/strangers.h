// Knows which functions keep the shadow of wire/shadow.h, and how far the others have reached.
#pragma once

#include "wire/shadow.h"

#include <span>

namespace tacit::runtime {

/// Room for so many is reserved with the shadow. Any more count as strangers.
inline constexpr std::uint64_t kMostAcquaintances = std::uint64_t{1} << 24U;

/// Copies them to `room`, the same each time, since their module may be unloaded.
void introduce(wire::Acquaintance* room, std::span<const wire::Acquaintance> functions);

/// For when it is about to be called. Says whether it is a stranger.
bool meet(wire::Callee& callee);

/// Whether something that keeps no shadow may have written what a read of that reach finds.
bool isWithinReach(wire::Reach reach);

} // namespace tacit::runtime
