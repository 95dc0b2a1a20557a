// A thread's means of writing rows.
#pragma once

#include "wire/arena.h"

namespace tacit::runtime {

using wire::Frame;
using wire::Word;

inline constexpr unsigned kSizeClasses = 11;

/// A thread works in its first lane. A signal handler that interrupts the runtime finds that one
/// busy and takes the next, so no operation on a lane need be reentrant.
struct Lane {
  /// The stack address of the runtime call that is using the lane, or zero.
  std::uintptr_t busy;
  Frame* top;
  /// Zero until the lane has a slot.
  std::uint32_t owner;
  std::uint32_t slot;

  Word* segment;
  wire::Counter* sharedUsedWords;
  std::uint32_t usedWords;
  /// Zero while there is no segment.
  std::uint32_t capacity;
  std::uint32_t filled;
  /// How many more calls go unrecorded before looking for room again.
  std::uint32_t backOff;

  std::uint64_t frees;
  std::array<Frame*, kSizeClasses> freeFrames;
  /// What is left of the newest block.
  Word* spare;
  Word* spareEnd;
  std::uint32_t blocks;
  std::uint32_t blocksAtNextSweep;
};

extern constinit thread_local std::array<Lane, 3> lanes;

/// Whether two addresses are close enough to be taken for parts of one stack.
constexpr bool onOneStack(std::uintptr_t deeper, std::uintptr_t shallower) {
  return shallower - deeper < (std::uintptr_t{8} << 20U);
}

bool onSignalStack();

/// The first lane that is not in use below `stack`, or null.
Lane* idleLane(std::uintptr_t stack);

/// Marks a lane busy for a scope.
class LaneUse {
public:
  LaneUse(Lane& lane, std::uintptr_t stack) : lane_(lane) {
    lane_.busy = stack;
    std::atomic_signal_fence(std::memory_order_seq_cst);
  }
  ~LaneUse() {
    std::atomic_signal_fence(std::memory_order_seq_cst);
    lane_.busy = 0;
  }
  LaneUse(const LaneUse&) = delete;
  LaneUse& operator=(const LaneUse&) = delete;

private:
  Lane& lane_;
};

/// Gives the lane a slot if it has none. False if recording has stopped or there is no room.
bool attach(Lane& lane);

/// Gives an attached lane a fresh block to cut frames from, if there is one.
bool claimBlock(Lane& lane);

template <class Visit>
void forEachBlock(const Lane& lane, wire::Arena& arena, Visit visit) {
  for (std::uint32_t index = 0, left = lane.blocks; left > 0 && index < wire::kBlocks; ++index) {
    if (arena.blockSlots[index].load(std::memory_order_relaxed) != lane.slot + 1) continue;
    visit(index);
    --left;
  }
}

void countLostRow();

inline bool hasRoom(const Lane& lane, std::uint32_t words) {
  return lane.usedWords + words <= lane.capacity;
}

/// Needs `hasRoom`. Copies by fours, for which frames and segments leave slack, and word by word
/// because a wider load of what probes have just stored would stall.
inline void appendInPlace(Lane& lane, Word header, const Word* row, std::uint32_t words) {
  Word* to = lane.segment + lane.usedWords;
  const std::uint32_t used = lane.usedWords + words;
  // The collector's core last held these lines, and waiting for each would fill the store buffer.
  constexpr std::size_t kAhead = 96;
  __builtin_prefetch(to + kAhead, 1);
  __builtin_prefetch(to + kAhead + 8, 1);
  to[0] = header;
  for (std::size_t at = 1; at < words; at += 4) {
    to[at] = row[at];
    to[at + 1] = row[at + 1];
    to[at + 2] = row[at + 2];
    to[at + 3] = row[at + 3];
  }
  lane.sharedUsedWords->store(used, std::memory_order_release);
  std::atomic_signal_fence(std::memory_order_seq_cst);
  lane.usedWords = used;
}

/// Waits for room if it must. The row is dropped if recording has stopped.
void append(Lane& lane, Word header, const Word* row, std::uint32_t words);

} // namespace tacit::runtime
