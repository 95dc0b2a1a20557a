#include "wire/shadow.h"

#include "runtime/libc_internals.h"
#include "runtime/machine.h"
#include "runtime/strangers.h"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <getopt.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
#pragma GCC visibility push(default)
extern "C" {
// Weak, so that a static program with an allocator of its own does not pull in libc's as well.
[[gnu::weak]] std::size_t malloc_usable_size(void*);
}
#pragma GCC visibility pop

std::uint8_t* __tacit_shadow = nullptr;
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace {

using tacit::runtime::systemCall;
using tacit::wire::kNoRoomForShadow;
using tacit::wire::kShadowKey;
using tacit::wire::kShadowMask;
using tacit::wire::Reach;

/// Room past the mask for an object that straddles it.
constexpr std::uint64_t kLargestObject = std::uint64_t{1} << 36U;
constexpr std::uint64_t kShadowBytes = kShadowMask + 1 + kLargestObject;
constexpr std::uint64_t kReservedBytes =
    kShadowBytes + (tacit::runtime::kMostAcquaintances * sizeof(tacit::wire::Acquaintance));
/// A multiple of every page size, and large enough that giving pages back beats clearing them.
constexpr std::uint64_t kStretch = std::uint64_t{64} << 10U;
constexpr std::uint64_t kWideKey = 0x0101010101010101ULL * kShadowKey;

std::uint8_t* shadowOf(const std::uint8_t* address) {
  return __tacit_shadow + (reinterpret_cast<std::uintptr_t>(address) & kShadowMask);
}

std::uint64_t wordAt(const std::uint8_t* address) {
  std::uint64_t word = 0;
  __builtin_memcpy(&word, address, sizeof word);
  return word;
}

/// Zero if the allocator is not the C library's.
std::uint64_t bytesOfBlock(void* block) {
  // Read at run time: the compiler takes two functions to have two addresses.
  void (*const volatile release)(void*) = free;
  return release == __libc_free && malloc_usable_size != nullptr ? malloc_usable_size(block) : 0;
}

void noteWord(std::uint8_t* shadow, const std::uint8_t* address) {
  const std::uint64_t word = wordAt(address) ^ kWideKey;
  __builtin_memcpy(shadow, &word, sizeof word);
}

/// Adopts the bytes that are not known, and all of them if a stranger may have written one.
/// Inlined, so that a report's stack knows its frame for the runtime's.
[[gnu::always_inline]] inline void compareWithShadow(tacit::wire::CheckRecord* check,
                                                     const std::uint8_t* start, std::uint64_t bytes,
                                                     Reach reach) {
  std::uint8_t* shadow = shadowOf(start);
  for (std::uint64_t at = 0; at < bytes; ++at) {
    while (bytes - at > sizeof kWideKey && (wordAt(start + at) ^ kWideKey) == wordAt(shadow + at))
      at += sizeof kWideKey;
    const std::uint8_t expected = start[at] ^ kShadowKey;
    if (shadow[at] == 0) shadow[at] = expected;
    if (shadow[at] == expected) continue;
    if (tacit::runtime::isWithinReach(reach) || static_cast<const void*>(start) == &errno)
      return __tacit_shadow_note(start, bytes);
    return __tacit_violated(check, 0, 0);
  }
}

void reserveShadow() {
  const long start = systemCall(SYS_mmap, nullptr, kReservedBytes, PROT_READ | PROT_WRITE,
                                MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start < 0) {
    systemCall(SYS_write, STDERR_FILENO, kNoRoomForShadow.data(), kNoRoomForShadow.size());
    std::abort();
  }
  systemCall(SYS_madvise, start, kReservedBytes, MADV_DONTDUMP);
  systemCall(SYS_madvise, start, kReservedBytes, MADV_NOHUGEPAGE);
  __tacit_shadow = reinterpret_cast<std::uint8_t*>(start);
}

} // namespace

void __tacit_start_shadowing(const tacit::wire::Acquaintance* functions, std::uint64_t count) {
  if (__tacit_shadow == nullptr) reserveShadow();
  tacit::runtime::introduce(
      reinterpret_cast<tacit::wire::Acquaintance*>(__tacit_shadow + kShadowBytes),
      {functions, count});
}

[[clang::preserve_most]] void __tacit_unsteady(tacit::wire::CheckRecord* check) {
  __tacit_violated(check, 0, 0);
}

[[clang::preserve_most]] void __tacit_shadow_differs(tacit::wire::CheckRecord* check,
                                                     const std::uint8_t* start, std::uint64_t bytes,
                                                     Reach reach) {
  compareWithShadow(check, start, bytes, reach);
}

[[clang::preserve_most]] void __tacit_shadow_lend(tacit::wire::Callee* callee,
                                                  const std::uint8_t* start, std::uint64_t bytes) {
  if (tacit::runtime::meet(*callee)) __tacit_shadow_forget(start, bytes);
}

void __tacit_shadow_note(const std::uint8_t* start, std::uint64_t bytes) {
  if (start == nullptr) return;
  std::uint8_t* shadow = shadowOf(start);
  if (bytes < sizeof kWideKey) {
    for (std::uint64_t at = 0; at < bytes; ++at) shadow[at] = start[at] ^ kShadowKey;
    return;
  }
  const std::uint64_t last = bytes - sizeof kWideKey;
  for (std::uint64_t at = 0; at < last; at += sizeof kWideKey) noteWord(shadow + at, start + at);
  noteWord(shadow + last, start + last);
}

void __tacit_shadow_note_string(const std::uint8_t* start, std::uint64_t most) {
  if (start == nullptr) return;
  std::uint8_t* shadow = shadowOf(start);
  for (std::uint64_t at = 0; at < most; ++at) {
    shadow[at] = start[at] ^ kShadowKey;
    if (start[at] == 0) break;
  }
}

void __tacit_shadow_forget(const std::uint8_t* start, std::uint64_t bytes) {
  if (start == nullptr) return;
  std::uint8_t* shadow = shadowOf(start);
  bytes = std::min(bytes, kLargestObject);
  if (bytes >= 2 * kStretch) {
    const std::uint64_t head = -reinterpret_cast<std::uintptr_t>(shadow) % kStretch;
    const std::uint64_t middle = (bytes - head) / kStretch * kStretch;
    if (systemCall(SYS_madvise, shadow + head, middle, MADV_DONTNEED) == 0) {
      std::memset(shadow, 0, head);
      shadow += head + middle;
      bytes -= head + middle;
    }
  }
  std::memset(shadow, 0, bytes);
}

void __tacit_shadow_verify(tacit::wire::CheckRecord* check, const std::uint8_t* start,
                           std::uint64_t bytes) {
  if (start != nullptr) compareWithShadow(check, start, bytes, Reach::Text);
}

void __tacit_shadow_verify_string(tacit::wire::CheckRecord* check, const std::uint8_t* start,
                                  std::uint64_t most) {
  if (start == nullptr) return;
  const std::uint8_t* shadow = shadowOf(start);
  // It stops at a byte that is not known, which may not be there at all: `%p` takes any pointer.
  for (std::uint64_t at = 0; at < most && shadow[at] != 0; ++at) {
    if ((shadow[at] ^ kShadowKey) != start[at])
      return compareWithShadow(check, start + at, 1, Reach::Text);
    if (start[at] == 0) break;
  }
}

void __tacit_shadow_note_token(const char* token) {
  if (token != nullptr)
    __tacit_shadow_note(reinterpret_cast<const std::uint8_t*>(token) + std::strlen(token), 1);
}

void __tacit_shadow_note_line(std::uint8_t* const* line, const std::uint64_t* room) {
  if (line == nullptr || room == nullptr || *line == nullptr) return;
  __tacit_shadow_allocated(*line, *room);
  __tacit_shadow_note_string(*line, *room);
}

void __tacit_shadow_note_options(const option* options) {
  for (; options != nullptr && options->name != nullptr; ++options)
    __tacit_shadow_note(reinterpret_cast<const std::uint8_t*>(options->flag), sizeof(int));
}

void __tacit_shadow_allocated(std::uint8_t* block, std::uint64_t bytes) {
  if (bytes != 0) __tacit_shadow_forget(block, std::max(bytes, bytesOfBlock(block)));
}

void __tacit_shadow_verify_block(tacit::wire::CheckRecord* check, std::uint8_t* block) {
  __tacit_shadow_verify(check, block, bytesOfBlock(block));
}
