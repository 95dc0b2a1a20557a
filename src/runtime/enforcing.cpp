#include "runtime/enforcing.h"

#include "runtime/machine.h"
#include "runtime/process.h"
#include "runtime/signals.h"
#include "wire/enforce.h"

#include <bit>
#include <cerrno>
#include <utility>

std::intptr_t __tacit_frees_offset = 0;

namespace tacit::runtime {
namespace {

constinit thread_local wire::Word freeCount = 0;
/// Few, because a library that is loaded late has little room for thread-local data.
constinit thread_local std::array<wire::FreedBlock, 32> latestFrees{};

/// The lowest of each byte.
constexpr std::uint64_t kLowBits = 0x0101010101010101;

/// How far above a check its callers' variables are taken to reach.
constexpr std::uintptr_t kCallersStackBytes = std::uintptr_t{64} << 10U;

} // namespace

bool recoverProbe([[maybe_unused]] ucontext_t& context, [[maybe_unused]] const void* faultAddress) {
#if defined(__x86_64__)
  constexpr std::uintptr_t kLongestInstruction = 15;
  constexpr greg_t kCarry = 1;
  greg_t& counter = programCounter(context);
  // The code itself may be what cannot be read.
  if (reinterpret_cast<std::uintptr_t>(faultAddress) - counter < kLongestInstruction) return false;
  const auto* code = reinterpret_cast<const std::uint8_t*>(counter);
  for (const std::uint8_t prefix : wire::kProbeMark)
    if (*code++ != prefix) return false;
  // What follows is [REX] F6 ModRM [SIB] [displacement] immediate.
  if (*code != 0xf6) ++code;
  const unsigned mode = code[1] >> 6U;
  const unsigned indexBytes = (code[1] & 7U) == 4 ? 1 : 0;
  counter += code[2 + indexBytes + (mode == 2 ? 4 : mode)];
  context.uc_mcontext.gregs[REG_EFL] |= kCarry;
  return true;
#else
  return false;
#endif
}

void rememberFree(const void* block, std::uint64_t bytes) {
  latestFrees[freeCount++ % latestFrees.size()] = {.start = reinterpret_cast<std::uintptr_t>(block),
                                                   .bytes = bytes};
}

bool mayHaveFreed(std::uint64_t mark, std::uintptr_t address) {
  if (freeCount - mark > latestFrees.size())
    return address - reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)) >
           kCallersStackBytes;
  for (; mark != freeCount; ++mark) {
    const wire::FreedBlock& block = latestFrees[mark % latestFrees.size()];
    if (address - block.start < block.bytes) return true;
  }
  return false;
}

} // namespace tacit::runtime

using namespace tacit::runtime;

void __tacit_start_enforcing() {
  if (process.enforces.exchange(true)) return;
  __tacit_frees_offset = reinterpret_cast<std::intptr_t>(&freeCount) -
                         reinterpret_cast<std::intptr_t>(__builtin_thread_pointer());
  const int savedErrno = errno;
  keepFaultsDeliverable();
  errno = savedErrno;
}

std::int32_t __tacit_string_length(const char* text, std::uint32_t longest) {
  const FaultWindow window;
  const auto start = reinterpret_cast<std::uintptr_t>(text);
  // An aligned word lies within one page. Its bytes before the text count as not zero.
  const std::uintptr_t skipped = start % sizeof(std::uint64_t);
  std::uint64_t before = (std::uint64_t{1} << (8 * skipped)) - 1;
  std::uint64_t word = 0;
  for (std::uintptr_t at = start - skipped;
       text != nullptr && at <= start + longest && tryLoadWord(at, word); at += sizeof word) {
    word |= std::exchange(before, 0);
    const std::uint64_t zeros = (word - kLowBits) & ~word & (kLowBits << 7U);
    if (zeros == 0) continue;
    const std::uintptr_t length = at + (std::countr_zero(zeros) / 8) - start;
    return length <= longest ? static_cast<std::int32_t>(length) : tacit::wire::kAbsentString;
  }
  return tacit::wire::kAbsentString;
}

std::int32_t __tacit_string_order(const char* first, const char* second, std::uint32_t longest) {
  if (__tacit_string_length(first, longest) < 0 || __tacit_string_length(second, longest) < 0)
    return tacit::wire::kAbsentString;
  for (; *first == *second; ++first, ++second)
    if (*first == '\0') return 0;
  return static_cast<unsigned char>(*first) < static_cast<unsigned char>(*second) ? -1 : 1;
}
