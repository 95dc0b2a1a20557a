// Finds the collector, and registers modules with it.
#include "runtime/process.h"

#include "runtime/fork.h"
#include "runtime/machine.h"
#include "runtime/readers.h"
#include "runtime/sampler.h"
#include "runtime/shared_file.h"
#include "runtime/signals.h"

#include <cerrno>
#include <cstdlib>
#include <fcntl.h>
#include <linux/futex.h>
#include <poll.h>
#include <span>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace tacit::runtime {

constinit Process process{};

namespace {

struct Program {
  std::array<char, wire::kPathBytes> path;
  std::uint32_t bytes;
  std::uint64_t hash;
};

constinit Program program{};

void findProgram() {
  const long bytes = systemCall(SYS_readlinkat, AT_FDCWD, "/proc/self/exe", program.path.data(),
                                program.path.size() - 1);
  program.bytes = bytes < 0 ? 0 : static_cast<std::uint32_t>(bytes);
  for (const char letter : std::span(program.path.data(), program.bytes))
    program.hash = (program.hash ^ static_cast<unsigned char>(letter)) * 0x100000001b3;
}

void reportMismatch(wire::Greeting& greeting) {
  copyBytes(greeting.mismatchedProgram.data(), program.path.data(), program.bytes + 1);
}

std::uint32_t takeNumber(const char*& text) {
  std::uint32_t number = 0;
  for (; *text >= '0' && *text <= '9'; ++text) number = (number * 10) + (*text - '0');
  if (*text == ':') ++text;
  return number;
}

wire::Arena* mapArena() {
  const long address = mapSealedFile(process.arenaPath.data(), sizeof(wire::Arena));
  return address < 0 ? nullptr : reinterpret_cast<wire::Arena*>(address);
}

void findCollector() {
  const char* setting = secure_getenv(wire::kArenaVariable);
  if (setting == nullptr) return;
  process.run = takeNumber(setting);
  process.collector = takeNumber(setting);
  for (std::size_t i = 0; setting[i] != '\0' && i + 1 < process.arenaPath.size(); ++i)
    process.arenaPath[i] = setting[i];

  wire::Arena* arena = mapArena();
  if (arena == nullptr) return;
  findProgram();
  wire::Greeting& greeting = arena->greeting;
  const bool current = greeting.magic == wire::kArenaMagic && greeting.run == process.run;
  if (!current || greeting.version != wire::kAbiVersion) {
    if (current) reportMismatch(greeting);
    systemCall(SYS_munmap, arena, sizeof(wire::Arena));
    return;
  }
  process.id = systemCall(SYS_getpid);
  process.arena = arena;
  if (arena->tallies.sampling != 0) process.sampler = Sampler::create();
  prepareReaders();
  watchSignals();
  watchForks();
}

bool isKnown(std::uint64_t hash) {
  for (std::uint32_t step = 0; step < wire::kModuleBuckets; ++step) {
    const std::uint64_t known = process.arena->knownHashes[(hash + step) % wire::kModuleBuckets];
    if (known == 0) return false;
    if (known == hash) return true;
  }
  return false;
}

/// Returns the new entry's index, or `kModules` if there is no room.
std::uint32_t addEntry(const wire::ModuleRecord& module) {
  wire::Arena& arena = *process.arena;
  const std::uint64_t descriptionBytes = isKnown(module.hash) ? 0 : module.descriptionBytes;
  const std::uint64_t bytes = program.bytes + descriptionBytes;
  const std::uint64_t offset = arena.tallies.textBytes.fetch_add(bytes);
  const std::uint64_t firstPoint = arena.tallies.points.fetch_add(module.points);
  if (offset > wire::kTextBytes || bytes > wire::kTextBytes - offset ||
      firstPoint + module.points > wire::kPoints)
    return wire::kModules;
  const std::uint32_t index = arena.tallies.modules++;
  if (index >= wire::kModules) return wire::kModules;

  copyBytes(&arena.text[offset], program.path.data(), program.bytes);
  copyBytes(&arena.text[offset + program.bytes], module.description, descriptionBytes);
  wire::ModuleEntry& entry = arena.modules[index];
  entry.firstPoint = static_cast<std::uint32_t>(firstPoint);
  entry.points = module.points;
  entry.programBytes = program.bytes;
  entry.hash = module.hash;
  entry.programHash = program.hash;
  entry.textOffset = offset;
  entry.descriptionBytes = descriptionBytes;
  entry.ready = process.run;
  return index;
}

/// Two processes that race here each add an entry, which is harmless.
const wire::ModuleEntry* findOrAddEntry(const wire::ModuleRecord& module) {
  wire::Arena& arena = *process.arena;
  for (std::uint32_t step = 0; step < wire::kModuleBuckets; ++step) {
    auto& bucket = arena.moduleIndex[((module.hash ^ program.hash) + step) % wire::kModuleBuckets];
    if (const std::uint32_t found = bucket; found != 0) {
      const wire::ModuleEntry& entry = arena.modules[(found - 1) % wire::kModules];
      if (entry.hash == module.hash && entry.programHash == program.hash) return &entry;
      continue;
    }
    const std::uint32_t index = addEntry(module);
    if (index == wire::kModules) break;
    bucket = static_cast<std::uint16_t>(index + 1);
    return &arena.modules[index];
  }
  return nullptr;
}

void reportDisplaced(const wire::ModuleRecord& module) {
  const FaultWindow window;
  for (const wire::Mergeable& mergeable : std::span(module.mergeable, module.mergeableCount)) {
    const auto address = reinterpret_cast<std::uintptr_t>(mergeable.function);
    wire::Word prefix = 0;
    // Code that cannot be read tells nothing.
    if (!tryLoadWord(address - sizeof prefix, prefix) || prefix == wire::kProbedPrefix) continue;
    const std::uint32_t index = process.arena->tallies.displaced++;
    if (index < wire::kDisplaced)
      process.arena->displaced[index] = module.firstPoint + mergeable.point;
  }
}

void registerModule(wire::ModuleRecord& module) {
  static constinit std::atomic<bool> searched{false};
  if (!searched.exchange(true)) findCollector();
  if (!stillRecording()) return;
  if (module.version != wire::kAbiVersion) {
    reportMismatch(process.arena->greeting);
    return;
  }
  const wire::ModuleEntry* entry = findOrAddEntry(module);
  if (entry == nullptr) {
    ++process.arena->tallies.lostModules;
    return;
  }
  module.firstPoint = entry->firstPoint;
  reportDisplaced(module);
  for (std::uint8_t& flag : std::span(module.flags, module.points)) flag = 1;
}

/// A killed collector may linger as a zombie, but its descriptors go at once.
bool collectorLives() {
  if (systemCall(SYS_faccessat, AT_FDCWD, process.arenaPath.data(), F_OK) == 0) return true;
  const long handle = systemCall(SYS_pidfd_open, process.collector);
  if (handle < 0) return systemCall(SYS_kill, process.collector) != -ESRCH;
  // The program may have lost sight of the path, by `chroot` or by changing its user.
  pollfd ended{.fd = static_cast<int>(handle), .events = POLLIN, .revents = 0};
  const timespec now{};
  const bool lives = systemCall(SYS_ppoll, &ended, 1, &now) <= 0;
  systemCall(SYS_close, handle);
  return lives;
}

} // namespace

bool stillRecording() {
  if (process.arena == nullptr) return false;
  if (process.arena->greeting.run != process.run) process.stopped = true;
  return !process.stopped;
}

void wakeCollector() {
  ++process.arena->tallies.doorbell;
  systemCall(SYS_futex, &process.arena->tallies.doorbell, FUTEX_WAKE, 1);
}

bool awaitCollector(const wire::Counter& word, std::uint32_t seen) {
  const timespec patience{.tv_sec = 0, .tv_nsec = 100'000'000};
  const long result = systemCall(SYS_futex, &word, FUTEX_WAIT, seen, &patience);
  // A fast timer in the program would keep the wait from ever timing out.
  if ((result == -ETIMEDOUT || result == -EINTR) && !collectorLives()) process.stopped = true;
  return stillRecording();
}

} // namespace tacit::runtime

void __tacit_register(tacit::wire::ModuleRecord* module) {
  const int savedErrno = errno;
  tacit::runtime::registerModule(*module);
  errno = savedErrno;
}
