#include "collect/sealed_memory.h"

#include "base/error.h"
#include "wire/arena.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <system_error>
#include <unistd.h>

namespace tacit::collect {
namespace {

/// Free addresses, or `MAP_FAILED`. An arena wants more alignment than `mmap` gives.
void* reserveAligned(std::size_t bytes) {
  constexpr std::size_t kSpare = alignof(wire::Arena);
  bytes += (0 - bytes) % static_cast<std::size_t>(getpagesize());
  void* room =
      mmap(nullptr, bytes + kSpare, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (room == MAP_FAILED) return room;
  const std::size_t before = (0 - reinterpret_cast<std::uintptr_t>(room)) % kSpare;
  char* start = static_cast<char*>(room) + before;
  if (before != 0) munmap(room, before);
  munmap(start + bytes, kSpare - before);
  return start;
}

} // namespace

void* mapSealedMemory(const char* name, std::size_t bytes, Descriptor& file) {
  const auto refusal = [&](const char* limit) {
    return Error(
        fmt::format("cannot set aside {} MB of addresses for recording: {}; raise ulimit {}",
                    bytes >> 20U, std::generic_category().message(errno), limit));
  };
  file = checkedDescriptor(memfd_create(name, MFD_CLOEXEC | MFD_ALLOW_SEALING),
                           "create shared memory");
  if (fchmod(file.get(), S_IRUSR | S_IWUSR) != 0 ||
      ftruncate(file.get(), static_cast<off_t>(bytes)) != 0 ||
      fcntl(file.get(), F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) != 0)
    throw refusal("-f");
  void* address = reserveAligned(bytes);
  if (address == MAP_FAILED ||
      mmap(address, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_NORESERVE | MAP_FIXED,
           file.get(), 0) == MAP_FAILED)
    throw refusal("-v");
  madvise(address, bytes, MADV_DONTDUMP);
  return address;
}

} // namespace tacit::collect
