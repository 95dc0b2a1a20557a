#include "collect/shared_arena.h"

#include "collect/sealed_memory.h"

#include <climits>
#include <cstring>
#include <fcntl.h>
#include <fmt/core.h>
#include <linux/futex.h>
#include <sys/mman.h>
#include <sys/syscall.h>

namespace tacit::collect {
namespace {

/// Descriptions beyond this are given back to the system between runs.
constexpr std::size_t kTextBytesKept = std::size_t{1} << 20U;

template <class Object>
void wipe(Object& object) {
  std::memset(static_cast<void*>(&object), 0, sizeof object);
}

void prepareSlot(wire::Slot& slot) {
  wipe(slot);
  pthread_mutexattr_t attributes;
  pthread_mutexattr_init(&attributes);
  pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
  pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
  pthread_mutex_init(&slot.life, &attributes);
  pthread_mutexattr_destroy(&attributes);
}

} // namespace

SharedArena::SharedArena() {
  memory_ = static_cast<wire::Arena*>(mapSealedMemory("tacit-arena", sizeof(wire::Arena), file_));
  memory_->greeting.magic = wire::kArenaMagic;
  memory_->greeting.version = wire::kAbiVersion;
  for (wire::Slot& slot : memory_->slots) prepareSlot(slot);
}

SharedArena::~SharedArena() {
  close();
  munmap(memory_, sizeof(wire::Arena));
}

std::string SharedArena::open(bool sampling) {
  if (memory_->tallies.textBytes > kTextBytesKept)
    fallocate(file_.get(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, offsetof(wire::Arena, text),
              wire::kTextBytes);
  wipe(memory_->tallies);
  wipe(memory_->moduleIndex);
  isSampling_ = sampling;
  memory_->tallies.sampling = sampling ? 1 : 0;
  memory_->greeting.mismatchedProgram.front() = '\0';
  memory_->greeting.run = ++run_;
  isOpen_ = true;
  return fmt::format("{0}={1}:{2}:/proc/{2}/fd/{3}", wire::kArenaVariable, run_, getpid(),
                     file_.get());
}

void SharedArena::close() {
  memory_->greeting.run = 0;
  isOpen_ = false;
}

bool SharedArena::isIntact() const {
  const wire::Greeting& greeting = memory_->greeting;
  return greeting.magic == wire::kArenaMagic && greeting.version == wire::kAbiVersion &&
         greeting.run == (isOpen_ ? run_ : 0);
}

void SharedArena::release(std::uint32_t slot) {
  for (std::uint32_t block = 0; block < wire::kBlocks; ++block) {
    if (memory_->blockSlots[block].load(std::memory_order_relaxed) != slot + 1) continue;
    memory_->blocks[block].front() = 0;
    memory_->blockSlots[block] = 0;
  }
  prepareSlot(memory_->slots[slot]);
  memory_->slotStates[slot] = wire::SlotState::Free;
}

void SharedArena::markKnown(std::uint64_t hash) {
  for (std::uint32_t step = 0; knownHashes_ < wire::kModules && step < wire::kModules; ++step) {
    auto& bucket = memory_->knownHashes[(hash + step) % wire::kModuleBuckets];
    if (bucket == hash) return;
    if (bucket != 0) continue;
    bucket = hash;
    ++knownHashes_;
    return;
  }
}

void wakeAll(wire::Counter& word) { syscall(SYS_futex, &word, FUTEX_WAKE, INT_MAX); }

void waitWhile(const wire::Counter& word, std::uint32_t seen, std::chrono::milliseconds patience) {
  const timespec limit{.tv_sec = patience.count() / 1000,
                       .tv_nsec = patience.count() % 1000 * 1'000'000};
  syscall(SYS_futex, &word, FUTEX_WAIT, seen, &limit);
}

} // namespace tacit::collect
