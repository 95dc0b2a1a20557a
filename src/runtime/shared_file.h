// Memory that the collector shares.
#pragma once

#include "runtime/machine.h"
#include "wire/arena.h"

#include <cstddef>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/syscall.h>

namespace tacit::runtime {

/// An arena wants more alignment than `mmap` gives. The spare addresses stay reserved.
inline long mapAligned(long file, std::size_t bytes) {
  constexpr long kSpare = alignof(wire::Arena);
  const long room = systemCall(SYS_mmap, 0, bytes + kSpare, PROT_NONE,
                               MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1);
  if (room < 0) return room;
  return systemCall(SYS_mmap, (room + kSpare - 1) / kSpare * kSpare, bytes, PROT_READ | PROT_WRITE,
                    MAP_SHARED | MAP_NORESERVE | MAP_FIXED, file);
}

/// Gives the address, or a negative number.
inline long mapSealedFile(const char* path, std::size_t bytes) {
  const long file =
      systemCall(SYS_openat, AT_FDCWD, path, O_RDWR | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
  if (file < 0) return file;
  // A stale variable could name some other file. Only an arena has these seals.
  const bool sealed =
      systemCall(SYS_fcntl, file, F_GET_SEALS) == (F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL);
  const long address = sealed ? mapAligned(file, bytes) : -1;
  systemCall(SYS_close, file);
  if (address >= 0) systemCall(SYS_madvise, address, bytes, MADV_DONTDUMP);
  return address;
}

/// The program may define `memcpy` itself, with probes in it.
inline void copyBytes(char* to, const char* from, std::size_t bytes) {
  std::size_t at = 0;
  for (; at + 16 <= bytes; at += 16) __builtin_memcpy_inline(to + at, from + at, 16);
  for (; at < bytes; ++at) to[at] = from[at];
}

} // namespace tacit::runtime
