// Knows the program's heap blocks. It is asked only a few times in a run, so it keeps a plain log.
#include "runtime/inject/overlay.h"

#include <algorithm>
#include <cstring>

namespace tacit::runtime::inject {
namespace {

struct HeapEvent {
  std::uintptr_t start;
  /// Zero for a block that is freed.
  std::uint64_t bytes;
};

/// Older blocks are forgotten. Pages that are never reached cost nothing.
constinit std::array<HeapEvent, std::size_t{1} << 22U> events{};
constinit std::atomic<std::uint64_t> eventCount = 0;

void logEvent(const char* block, std::uint64_t bytes) {
  if (block == nullptr || control->mode != Mode::Draw || control->struckAt != 0) return;
  events[eventCount++ % events.size()] = {reinterpret_cast<std::uintptr_t>(block), bytes};
}

} // namespace

std::uintptr_t endOfBlockAt(std::uintptr_t address) {
  const std::uint64_t count = eventCount;
  const std::uint64_t oldest = count - std::min<std::uint64_t>(count, events.size());
  for (std::uint64_t at = count; at-- > oldest;) {
    const HeapEvent& block = events[at % events.size()];
    if (address - block.start >= block.bytes) continue;
    while (++at < count)
      if (events[at % events.size()].start == block.start) return 0;
    return block.start + block.bytes;
  }
  return 0;
}

} // namespace tacit::runtime::inject

void __tacit_fault_allocated(const char* block, std::uint64_t bytes) {
  if (bytes != 0) tacit::runtime::inject::logEvent(block, bytes);
}

void __tacit_fault_allocated_string(const char* block) {
  if (block != nullptr) __tacit_fault_allocated(block, std::strlen(block) + 1);
}

void __tacit_fault_freed(const char* block) { tacit::runtime::inject::logEvent(block, 0); }
