#include "runtime/frees.h"

#include "runtime/enforcing.h"
#include "runtime/libc_internals.h"
#include "runtime/machine.h"
#include "runtime/process.h"
#include "runtime/signals.h"

#include <algorithm>
#include <cstdlib>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
#pragma GCC visibility push(default)
extern "C" {
[[gnu::weak]] int __sanitizer_get_ownership(const void*);
[[gnu::weak]] std::size_t __sanitizer_get_allocated_size(const void*);
}
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace tacit::runtime {
namespace {

/// For an allocator that we cannot ask: enough to cover the object that a pointer leads to.
constexpr std::uintptr_t kGuessedBytes = 64;
constexpr std::uintptr_t kAreaBytes = 128;

std::uintptr_t sizeOfBlock(const void* block) {
  if (__sanitizer_get_ownership != nullptr && __sanitizer_get_ownership(block) != 0)
    return __sanitizer_get_allocated_size(block);
  // Read at run time: the compiler takes two functions to have two addresses.
  void (*const volatile release)(void*) = free;
  if (release != __libc_free) return kGuessedBytes;
  // glibc keeps the size and three flags before the block. Unlike `malloc_usable_size`, this
  // survives a pointer that is about to crash `free`.
  const FaultWindow window;
  Word header = 0;
  if (!tryLoadWord(reinterpret_cast<std::uintptr_t>(block) - sizeof header, header))
    return kGuessedBytes;
  return (header & ~Word{7}) - sizeof header;
}

void noteFree(const void* block, std::uint64_t bytes) {
  if (block != nullptr && process.enforces.load(std::memory_order_relaxed))
    rememberFree(block, bytes != 0 ? bytes : sizeOfBlock(block));
  Lane& lane = runningLane();
  if (block == nullptr || lane.owner == 0 || process.stopped.load(std::memory_order_relaxed))
    return;
  const wire::FreedBlock freed{.start = reinterpret_cast<std::uintptr_t>(block),
                               .bytes = bytes != 0 ? bytes : sizeOfBlock(block)};
  const std::uintptr_t first = freed.start / kAreaBytes;
  const std::uintptr_t areas =
      std::min<std::uintptr_t>((freed.bytes / kAreaBytes) + 2, wire::kFreedAreas);
  for (std::uintptr_t area = first; area < first + areas; ++area)
    process.arena->latestFrees[lane.slot][area % wire::kFreedAreas] =
        static_cast<std::uint32_t>(lane.frees);
  process.arena->freed[lane.slot][lane.frees++ % wire::kFreedBlocks] = freed;
}

/// Addresses that none of the first lane's frees from `first` to `end` has touched.
struct Gap {
  std::uintptr_t start;
  std::uintptr_t bytes;
  std::uint64_t first;
  std::uint64_t end;
};

/// Few, because a library that is loaded late has little room for thread-local data.
constinit thread_local std::array<Gap, 3> gaps{};
constinit thread_local std::uint8_t oldestGap = 0;

/// The widest round `address`, which is empty if that was freed.
Gap findGap(const Lane& lane, std::uint64_t first, std::uintptr_t address) {
  std::uintptr_t start = 0;
  std::uintptr_t end = UINTPTR_MAX;
  for (std::uint64_t at = lane.frees; at-- != first;) {
    const wire::FreedBlock block = process.arena->freed[lane.slot][at % wire::kFreedBlocks];
    if (address - block.start < block.bytes) return {};
    if (block.start > address)
      end = std::min(end, block.start);
    else
      start = std::max(start, block.start + block.bytes);
  }
  return {start, end - start, first, lane.frees};
}

/// One large free marks every area, and a long call would then search on every iteration.
bool isInGap(Lane& lane, std::uint64_t first, std::uintptr_t address) {
  if (&lane != lanes.data()) return findGap(lane, first, address).bytes != 0;
  const LaneUse use(lane, reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)));
  for (const Gap& gap : gaps)
    if (address - gap.start < gap.bytes && gap.first <= first && gap.end == lane.frees) return true;
  const Gap gap = findGap(lane, first, address);
  if (gap.bytes == 0) return false;
  gaps[oldestGap] = gap;
  oldestGap = (oldestGap + 1) % gaps.size();
  return true;
}

} // namespace

bool freedSince(const Frame& frame, std::uintptr_t address) {
  Lane& lane = runningLane();
  // What lies just above the call on its stack belongs to its callers.
  if (lane.frees - frame.freesAtEntry > wire::kFreedBlocks)
    return process.usesFibers || address - frame.stack > (std::uintptr_t{64} << 10U);
  // A loop in a long call asks on every iteration, mostly of an area where nothing was freed.
  const std::uint32_t latest =
      process.arena->latestFrees[lane.slot][address / kAreaBytes % wire::kFreedAreas];
  if (latest - static_cast<std::uint32_t>(frame.freesAtEntry) >= lane.frees - frame.freesAtEntry)
    return false;
  return !isInGap(lane, frame.freesAtEntry, address);
}

} // namespace tacit::runtime

void __tacit_note_free(const void* block, std::uint64_t bytes) {
  tacit::runtime::noteFree(block, bytes);
}

void __tacit_note_call(const void* callee, const void* block) {
  if (callee == reinterpret_cast<const void*>(free) ||
      callee == reinterpret_cast<const void*>(realloc))
    tacit::runtime::noteFree(block, 0);
}
