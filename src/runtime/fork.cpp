// Probes keep frame addresses in registers, so a child needs its frames at the same addresses as
// its parent. The parent copies its blocks to private memory just before the fork, and the child
// moves the copies over the shared originals. The collector cannot see those, which is right: a
// call that was entered once is unfinished at most once.
#include "runtime/fork.h"

#include "runtime/frames.h"
#include "runtime/libc_internals.h"
#include "runtime/machine.h"
#include "runtime/process.h"

#include <sys/mman.h>
#include <sys/syscall.h>

namespace tacit::runtime {
namespace {

struct Copies {
  wire::Block* blocks;
  std::uint32_t count;
};

constinit thread_local Copies copies{};

/// The last word of a block is slack, so a copy can keep its block's index there.
constexpr std::size_t kIndexWord = wire::kBlockWords - 1;

void copyBlocks() {
  std::uint32_t count = 0;
  for (const Lane& lane : lanes) count += lane.blocks;
  copies = {.blocks = nullptr, .count = count};
  if (count == 0) return;
  const long address = systemCall(SYS_mmap, 0, count * sizeof(wire::Block), PROT_READ | PROT_WRITE,
                                  MAP_PRIVATE | MAP_ANONYMOUS, -1);
  if (address < 0) return;
  copies.blocks = reinterpret_cast<wire::Block*>(address);
  wire::Block* copy = copies.blocks;
  for (const Lane& lane : lanes) {
    forEachBlock(lane, *process.arena, [&](std::uint32_t index) {
      wire::Block& block = process.arena->blocks[index];
      const std::size_t words = forEachFrame(block, [](Frame&) {});
      for (std::size_t at = 0; at < words; ++at) (*copy)[at] = block[at];
      (*copy++)[kIndexWord] = index;
    });
  }
}

void dropCopies() {
  if (copies.blocks != nullptr)
    systemCall(SYS_munmap, copies.blocks, copies.count * sizeof(wire::Block));
}

void adoptCopies() {
  process.id = systemCall(SYS_getpid);
  if (copies.blocks == nullptr && copies.count != 0) {
    // The child will write to its parent's frames.
    process.arena->tallies.damaged = 1;
    process.stopped = true;
  }
  for (std::uint32_t i = 0; copies.blocks != nullptr && i < copies.count; ++i) {
    const Word index = copies.blocks[i][kIndexWord];
    process.inherited[index] = true;
    systemCall(SYS_mremap, &copies.blocks[i], sizeof(wire::Block), sizeof(wire::Block),
               MREMAP_MAYMOVE | MREMAP_FIXED, &process.arena->blocks[index]);
  }
  for (Lane& lane : lanes) {
    // The list of frees stays with the parent, so to the open calls it has overflowed.
    lane = {.busy = lane.busy, .top = lane.top, .frees = lane.frees + wire::kFreedBlocks + 1};
  }
}

} // namespace

void watchForks() { __register_atfork(copyBlocks, dropCopies, adoptCopies, nullptr); }

void watchProcessId() {
  __register_atfork(nullptr, nullptr, [] { process.id = systemCall(SYS_getpid); }, nullptr);
}

} // namespace tacit::runtime
