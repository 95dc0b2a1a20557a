// What the checks of `--tacit-enforce` and the runtime know of each other.
//
// Before a check reads through a pointer that is not null, it probes the object with inline code:
//
//   1:  (kProbeMark) testb $(done - 1b), offset(pointer)      // for the first and the last byte
//   done:                                                     // carry is set if it is unreadable
//
// If a marked instruction faults, the runtime sets carry and goes on at `done`.
#pragma once

#include "wire/row.h"

#include <array>
#include <cstdint>

namespace tacit::wire {

/// Segment prefixes, which mean nothing in 64-bit code and which no compiler puts three times.
/// Valgrind cannot decode a mixture of them.
inline constexpr std::array<std::uint8_t, 3> kProbeMark = {0x3e, 0x3e, 0x3e};

enum class Witness : char {
  Signed = 's',
  Unsigned = 'u',
  Pointer = 'p',
  Float = 'f',
  /// Where a value was read. If that has been freed during the call, there is no violation.
  Source = '@',
  /// Where the stack to be shown starts, as a return address.
  Caller = '^',
};

/// One for each check, writable. Strings follow it, each ending in a zero: the function, its file,
/// the claim, its id, its place in the spec, and for each witness its kind and name.
struct CheckRecord {
  std::uint32_t reports;
  std::uint32_t line;
  std::uint32_t witnesses;
};

inline constexpr std::uint32_t kMaxWitnesses = 64;

/// From the functions on strings, for one that is unreadable or too long.
inline constexpr std::int32_t kAbsentString = -2;

} // namespace tacit::wire

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): no program's names
// clash.
#pragma GCC visibility push(default)
extern "C" {

/// How far from its thread pointer each thread counts the blocks that it has freed. The counter is
/// not exported itself, since a static PIE that exports a thread-local cannot start.
extern std::intptr_t __tacit_frees_offset;

/// A constructor of priority 1 calls it in each module that has checks.
void __tacit_start_enforcing();

/// A word follows for each witness, and bit `i` of `seen` says whether the `i`th has a value.
/// `freesAtEntry` matters only to a `Witness::Source`. May abort. It saves the registers
/// itself, so that a function with checks needs no more of them than one without.
[[clang::preserve_most]] void __tacit_violated(tacit::wire::CheckRecord* check,
                                               tacit::wire::Word freesAtEntry,
                                               tacit::wire::Word seen, ...);

/// Like `strlen`, and like `strcmp` with a result of -1, 0 or 1, but the pointers may be anything.
std::int32_t __tacit_string_length(const char* text, std::uint32_t longest);
std::int32_t __tacit_string_order(const char* first, const char* second, std::uint32_t longest);
}
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
