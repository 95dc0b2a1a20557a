#include "runtime/lane.h"

#include "runtime/machine.h"
#include "runtime/process.h"

#include <csignal>
#include <sys/syscall.h>
#include <threads.h>

namespace tacit::runtime {

constinit thread_local std::array<Lane, 3> lanes{};

namespace {

constexpr std::uint32_t kCopySlack = 4;
constexpr std::uint32_t kCallsBetweenRetries = 1U << 16U;

/// Tries `claim`, and again after the collector has had a whole round to free what dead threads
/// held. The round under way when we ask does not count.
template <class Claim>
bool claimPatiently(Lane& lane, Claim claim) {
  if (lane.backOff > 0) {
    --lane.backOff;
    return false;
  }
  const wire::Counter& rounds = process.arena->tallies.rounds;
  const std::uint32_t first = rounds;
  for (std::uint32_t seen = first; !claim(); seen = rounds) {
    if (seen - first >= 2) {
      lane.backOff = kCallsBetweenRetries;
      return false;
    }
    wakeCollector();
    if (!awaitCollector(rounds, seen)) return false;
  }
  return true;
}

bool claimSlot(Lane& lane) {
  for (std::uint32_t index = 0; index < wire::kSlots; ++index) {
    auto& state = process.arena->slotStates[index];
    auto expected = wire::SlotState::Free;
    if (state != expected || !state.compare_exchange_strong(expected, wire::SlotState::Claimed))
      continue;
    lane.slot = index;
    // Threads that come and go should reuse a few warm slots.
    if (index % 8 == 7) wakeCollector();
    return true;
  }
  return false;
}

bool slotIsIntact(const Lane& lane) {
  if (process.arena->slotStates[lane.slot] == wire::SlotState::Live &&
      process.arena->slots[lane.slot].owner == lane.owner)
    return true;
  process.arena->tallies.damaged = 1;
  process.stopped = true;
  return false;
}

/// A fault on a write maps one page, but one on a read maps all the neighbours that earlier runs
/// left in memory. That matters to a short run.
void mapInBulk(const wire::Segment& segment) {
  constexpr std::size_t kWordsMappedTogether = (std::size_t{64} << 10U) / sizeof(Word);
  for (std::size_t at = 0; at < segment.size(); at += kWordsMappedTogether)
    __atomic_load_n(static_cast<const volatile Word*>(&segment[at]), __ATOMIC_RELAXED);
}

/// Safe to start again if a signal handler jumps out of the wait.
bool nextSegment(Lane& lane) {
  if (!attach(lane)) return false;
  wire::Slot& slot = process.arena->slots[lane.slot];
  const std::span ring = process.arena->ring(lane.slot);
  if (lane.capacity != 0) {
    lane.capacity = 0;
    ++lane.filled;
  }
  while (true) {
    if (!slotIsIntact(lane)) return false;
    slot.filled = lane.filled;
    const std::uint32_t drained = slot.drained;
    const std::uint32_t backlog = lane.filled - drained;
    const bool isFull = backlog >= ring.size();
    if (isFull) slot.waiting = 1;
    // Each side wakes the other for half a ring at a time.
    if (isFull || backlog == ring.size() / 2) wakeCollector();
    if (!isFull) break;
    if (!awaitCollector(slot.drained, drained)) return false;
  }
  if (lane.filled < ring.size()) mapInBulk(ring[lane.filled]);
  lane.segment = ring[lane.filled % ring.size()].data();
  lane.sharedUsedWords = &slot.usedWords[lane.filled % ring.size()];
  lane.usedWords = 0;
  std::atomic_signal_fence(std::memory_order_seq_cst);
  lane.capacity = wire::kSegmentWords - kCopySlack;
  return true;
}

} // namespace

bool onSignalStack() {
  stack_t stack{};
  systemCall(SYS_sigaltstack, 0, &stack);
  return (stack.ss_flags & SS_ONSTACK) != 0;
}

Lane* idleLane(std::uintptr_t stack) {
  for (Lane& lane : lanes) {
    // A user that was deeper on this stack is gone: a signal handler jumped out of it.
    if (lane.busy == 0 || (onOneStack(lane.busy, stack) && !onSignalStack())) return &lane;
  }
  return nullptr;
}

bool attach(Lane& lane) {
  if (!stillRecording()) return false;
  if (lane.owner != 0) return true;
  if (!claimPatiently(lane, [&] { return claimSlot(lane); })) return false;
  // The collector closes a run before it looks for claimed slots, so one of us sees the other.
  if (!stillRecording()) {
    process.arena->slotStates[lane.slot] = wire::SlotState::Free;
    return false;
  }
  const std::uint32_t owner = ++process.arena->tallies.owners;
  wire::Slot& slot = process.arena->slots[lane.slot];
  slot.process = static_cast<std::uint32_t>(process.id);
  slot.owner = owner;
  // The same as `pthread_mutex_trylock`, but unseen by ThreadSanitizer.
  mtx_trylock(reinterpret_cast<mtx_t*>(&slot.life));
  process.arena->slotStates[lane.slot] = wire::SlotState::Live;
  // Readers look at the first lane's count alone, so the frames of another must never match it.
  lane.frees |= static_cast<Word>(&lane - lanes.data()) << 56U;
  lane.owner = owner;
  return true;
}

bool claimBlock(Lane& lane) {
  return claimPatiently(lane, [&] {
    for (std::uint32_t index = 0; index < wire::kBlocks; ++index) {
      auto& holder = process.arena->blockSlots[index];
      std::uint16_t nobody = 0;
      if (holder != nobody || process.inherited[index] ||
          !holder.compare_exchange_strong(nobody, static_cast<std::uint16_t>(lane.slot + 1)))
        continue;
      lane.spare = process.arena->blocks[index].data();
      lane.spareEnd = lane.spare + wire::kBlockWords - wire::kFrameHeaderWords;
      ++lane.blocks;
      return true;
    }
    return false;
  });
}

void countLostRow() {
  if (stillRecording()) process.arena->tallies.lostRows.fetch_add(1, std::memory_order_relaxed);
}

void append(Lane& lane, Word header, const Word* row, std::uint32_t words) {
  if (hasRoom(lane, words) || (words <= wire::kMaxFrameWords && nextSegment(lane)))
    appendInPlace(lane, header, row, words);
  else
    countLostRow();
}

} // namespace tacit::runtime
