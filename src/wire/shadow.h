// What the checks of `steady` lines and the runtime know of each other.
//
// Each byte that the program writes is written again to a shadow, and a checked read compares the
// two. The shadow holds the byte exclusive-or `kShadowKey`, so that fresh memory, which is zero,
// means "not known". A read of such a byte adopts it.
#pragma once

#include "wire/enforce.h"

namespace tacit::wire {

/// The shadow of an address is at `__tacit_shadow + (address & kShadowMask)`.
inline constexpr std::uint64_t kShadowMask = (std::uint64_t{1} << 44U) - 1;
inline constexpr std::uint8_t kShadowKey = 0xa5;

} // namespace tacit::wire

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
#pragma GCC visibility push(default)
extern "C" {

extern std::uint8_t* __tacit_shadow;

/// A constructor calls it in each module that writes shadows.
void __tacit_start_shadowing();

/// Reports a local that differs from its copy.
void __tacit_unsteady(tacit::wire::CheckRecord* check);

/// Each of these does nothing for a null pointer. A string ends at its zero, or after `most` bytes.
void __tacit_shadow_note(const std::uint8_t* start, std::uint64_t bytes);
void __tacit_shadow_note_string(const std::uint8_t* start, std::uint64_t most);
void __tacit_shadow_forget(const std::uint8_t* start, std::uint64_t bytes);
void __tacit_shadow_verify(tacit::wire::CheckRecord* check, const std::uint8_t* start,
                           std::uint64_t bytes);
void __tacit_shadow_verify_string(tacit::wire::CheckRecord* check, const std::uint8_t* start,
                                  std::uint64_t most);

/// The size of a block from `malloc`, or zero if the allocator is not the C library's.
std::uint64_t __tacit_block_bytes(void* block);
}
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
