// The events of `learn --record order`. All threads of a run write to one ring, since a rule about
// a lock needs their events in the order that they happened.
//
// A module has a flag and a table of sites (`model/event_sites.h`), and a site is named by the
// address of the table plus its index. The probed clone of a function does this:
//
//   Word* next = flag ? __tacit_event_entry(site, handle, other, frameTop) : &spare;
//   *next = site;  callee();                         // tells the callee where it is called from
//   if (flag) __tacit_event(site, handle, result);   // at a library call, and before returning
#pragma once

#include "wire/row.h"

#include <array>
#include <atomic>
#include <cstddef>

namespace tacit::wire {

inline constexpr std::uint32_t kRingEvents = 1U << 15U;
inline constexpr std::uint32_t kCallCells = 1024;

/// A handle that is a small number, such as a file descriptor, has one of these above its 32 bits.
inline constexpr Word kDescriptorTag = Word{0xfd} << 56U;
inline constexpr Word kNumberTag = Word{0xfe} << 56U;

struct Emitter {
  /// Both are unique in the run. An image is a program from its start, with the forks of it.
  Word thread : 24;
  Word image : 18;
  Word process : 22;
};

struct Event {
  /// `ticketOf` its position, once the rest is written.
  Word ticket;
  Emitter emitter;
  /// Zero for a piece of a table. A thread sends its address and its size, and then its bytes.
  Word site;
  /// The two handles, the stack pointer, and on entry the frame's top and the calling site.
  std::array<Word, 5> payload;
};
inline constexpr std::size_t kEventWords = sizeof(Event) / sizeof(Word);
static_assert(kEventWords == 8);

constexpr Word ticketOf(std::uint32_t run, std::uint32_t position) {
  return (Word{run} << 32U) | position;
}

/// One for each module, writable.
struct EventRecord {
  /// Zero at first.
  std::uint8_t flag;
  const char* table;
  std::uint64_t bytes;
};

struct EventRing {
  /// What the collector clears before each run.
  struct State {
    alignas(128) std::atomic<std::uint32_t> claimed;
    /// A futex.
    alignas(128) std::atomic<std::uint32_t> drained;
    std::atomic<std::uint32_t> wanted;
    std::atomic<std::uint32_t> threads;
    std::atomic<std::uint32_t> images;
  };
  struct alignas(64) CallCell {
    Word site;
  };

  State state;
  /// By thread. Here, and not in the thread's own storage, they outlast any frame that has one.
  std::array<CallCell, kCallCells> nextCalls;
  std::array<Event, kRingEvents> events;
};

} // namespace tacit::wire

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): as in `wire/abi.h`.
#pragma GCC visibility push(default)
extern "C" {

/// Follows `__tacit_register`. Sets the flag, and sends the table, if events are wanted.
void __tacit_register_events(tacit::wire::EventRecord* record);

tacit::wire::Word* __tacit_event_entry(const char* site, tacit::wire::Word handle,
                                       tacit::wire::Word other, const void* frameTop);
void __tacit_event(const char* site, tacit::wire::Word handle, tacit::wire::Word result);
/// For a call through a pointer: an event only if it leads to `malloc`, `realloc` or `free`.
void __tacit_event_via(const char* site, tacit::wire::Word handle, tacit::wire::Word result,
                       const void* callee);
}
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
