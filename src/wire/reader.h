// A reader is `__tacit_snapshot` compiled for one list of fields, in x86-64 code that uses no
// stack. It takes the same arguments and leaves them alone, so whenever anything is unusual it can
// hand the whole job to `__tacit_snapshot`:
//
//   first:
//       ...go to `last` unless faults can be caught, the root is not null and nothing was freed...
//       r10 = kReaderMark + (last - first);  r11 = last
//       ...a load and a store for each field...
//       return 0
//   last:
//       jmp __tacit_snapshot
//
// If an instruction faults and those two registers say that it is in a reader, the runtime goes on
// at `last`.
#pragma once

#include <cstdint>

namespace tacit::wire {

inline constexpr std::uint64_t kReaderMark = 0x7463'6472'6b6d'0000;
inline constexpr std::uint64_t kMaxReaderBytes = 0xffff;

/// How far from its thread pointer each thread keeps what a reader must know.
struct ThreadOffsets {
  /// A byte, which is 1 if a fault can be caught.
  std::intptr_t faultsUnblocked;
  /// A word, which equals a frame's `freesAtEntry` if nothing has been freed since.
  std::intptr_t frees;
};

} // namespace tacit::wire

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): no program's names
// clash.
#pragma GCC visibility push(default)
extern "C" {
/// Set before any probe runs.
extern tacit::wire::ThreadOffsets __tacit_thread_offsets;
}
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
