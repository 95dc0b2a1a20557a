#include "collect/descriptor.h"

#include "base/error.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <system_error>

namespace tacit::collect {

Descriptor checkedDescriptor(long result, const char* purpose) {
  if (result < 0)
    throw Error(fmt::format("cannot {}: {}; use a smaller -j, or raise the limits (ulimit -a)",
                            purpose, std::generic_category().message(errno)));
  Descriptor descriptor(static_cast<int>(result));
  if (result > STDERR_FILENO) return descriptor;
  return checkedDescriptor(fcntl(descriptor.get(), F_DUPFD_CLOEXEC, STDERR_FILENO + 1), purpose);
}

} // namespace tacit::collect
