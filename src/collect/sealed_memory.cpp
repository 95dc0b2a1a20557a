#include "collect/sealed_memory.h"

#include "base/error.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <system_error>

namespace tacit::collect {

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
  void* address =
      mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_NORESERVE, file.get(), 0);
  if (address == MAP_FAILED) throw refusal("-v");
  madvise(address, bytes, MADV_DONTDUMP);
  return address;
}

} // namespace tacit::collect
