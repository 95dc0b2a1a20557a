#include "runtime/readers.h"

#include "runtime/lane.h"
#include "runtime/machine.h"
#include "runtime/signals.h"
#include "wire/reader.h"

tacit::wire::ThreadOffsets __tacit_thread_offsets{};

namespace tacit::runtime {

void prepareReaders() {
  const auto offsetOf = [](const void* variable) {
    return reinterpret_cast<std::intptr_t>(variable) -
           reinterpret_cast<std::intptr_t>(__builtin_thread_pointer());
  };
  __tacit_thread_offsets = {.faultsUnblocked = offsetOf(&faultsUnblocked),
                            .frees = offsetOf(&lanes[0].frees)};
}

bool recoverReader([[maybe_unused]] ucontext_t& context) {
#if defined(__x86_64__)
  const auto bytes = static_cast<Word>(context.uc_mcontext.gregs[REG_R10]) - wire::kReaderMark;
  const greg_t last = context.uc_mcontext.gregs[REG_R11];
  if (bytes > wire::kMaxReaderBytes ||
      static_cast<Word>(last) - static_cast<Word>(programCounter(context)) - 1 >= bytes)
    return false;
  programCounter(context) = last;
  return true;
#else
  return false;
#endif
}

} // namespace tacit::runtime
