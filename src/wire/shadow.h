// What the checks of `steady` lines and the runtime know of each other.
//
// Each byte that the program writes is written again to a shadow, and a checked read compares the
// two. The shadow holds the byte exclusive-or `kShadowKey`, so that fresh memory, which is zero,
// means "not known". A read of such a byte adopts it.
//
// A *stranger* is a function that keeps no shadow and whose writes Tacit cannot follow. Once one
// has run, a difference in memory that it could reach is no proof of a fault, and is adopted too.
#pragma once

#include "wire/enforce.h"

#include <string_view>

struct option;

namespace tacit::wire {

/// The shadow of an address is at `__tacit_shadow + (address & kShadowMask)`.
inline constexpr std::uint64_t kShadowMask = (std::uint64_t{1} << 44U) - 1;
inline constexpr std::uint8_t kShadowKey = 0xa5;

/// What a program prints before it aborts.
inline constexpr std::string_view kNoRoomForShadow =
    "tacit: cannot reserve 16 TB of addresses for --tacit-harden or a 'steady' line with a '*'; "
    "lift 'ulimit -v' and allow overcommit, or build without those\n";

/// What a stranger may write, besides what its arguments point at. Each includes those before it.
/// A read has the least reach that could have changed it.
enum class Reach : std::uint32_t {
  Nothing,
  Text,    ///< Bytes, and the records of system headers: the C++ library.
  Numbers, ///< All but the scalar fields of the program's own records: the C library.
  Everything,
};

/// One for each function that a module calls but does not define. Its name follows, then a zero.
struct Callee {
  std::uint64_t nameHash;
  /// If it turns out to be a stranger.
  Reach reach;
  /// At most one is set, by the first call.
  std::uint8_t keepsShadow;
  std::uint8_t isStranger;
  std::uint16_t unused;
};

/// A function that a module defines, with a reach of nothing, or one that may run unannounced.
struct Acquaintance {
  std::uint64_t nameHash;
  Reach reach;
  std::uint32_t unused;
};

} // namespace tacit::wire

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
#pragma GCC visibility push(default)
extern "C" {

extern std::uint8_t* __tacit_shadow;

/// A constructor calls it in each module that writes shadows.
void __tacit_start_shadowing(const tacit::wire::Acquaintance* functions, std::uint64_t count);

/// Reports a variable that differs from its copy. Like the next two, it saves the registers itself.
[[clang::preserve_most]] void __tacit_unsteady(tacit::wire::CheckRecord* check);
/// For a read that differs from its shadow, perhaps only since that is not known.
[[clang::preserve_most]] void __tacit_shadow_differs(tacit::wire::CheckRecord* check,
                                                     const std::uint8_t* start, std::uint64_t bytes,
                                                     tacit::wire::Reach reach);
/// Before a call that hands those bytes to a function which may be a stranger.
[[clang::preserve_most]] void __tacit_shadow_lend(tacit::wire::Callee* callee,
                                                  const std::uint8_t* start, std::uint64_t bytes);
/// Counts the calls of `qsort` in progress, whose callbacks see memory that is being moved.
void __tacit_shadow_pause(std::int32_t change);
/// The name of a stranger of the widest reach so far, or null if none has run.
const char* __tacit_shadow_stranger();

/// Each of these does nothing for a null pointer. A string ends at its zero, or after `most` bytes.
void __tacit_shadow_note(const std::uint8_t* start, std::uint64_t bytes);
void __tacit_shadow_note_string(const std::uint8_t* start, std::uint64_t most);
void __tacit_shadow_forget(const std::uint8_t* start, std::uint64_t bytes);
void __tacit_shadow_verify(tacit::wire::CheckRecord* check, const std::uint8_t* start,
                           std::uint64_t bytes);
void __tacit_shadow_verify_string(tacit::wire::CheckRecord* check, const std::uint8_t* start,
                                  std::uint64_t most);

/// After `strtok`, `getline` and `getopt_long`: the zero that ends the token, the line's buffer,
/// and the options' flags.
void __tacit_shadow_note_token(const char* token);
void __tacit_shadow_note_line(std::uint8_t* const* line, const std::uint64_t* room);
void __tacit_shadow_note_options(const option* options);

/// For a block that is new, and before one is resized. They know the spare bytes of the C
/// library's.
void __tacit_shadow_allocated(std::uint8_t* block, std::uint64_t bytes);
void __tacit_shadow_verify_block(tacit::wire::CheckRecord* check, std::uint8_t* block);
}
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
