// What the checks of `--tacit-enforce` need while nothing is wrong.
#pragma once

#include <cstdint>
#include <ucontext.h>

namespace tacit::runtime {

/// If the fault is that of a check's probe, makes the probe fail and returns true.
bool recoverProbe(ucontext_t& context, const void* faultAddress);

void rememberFree(const void* block, std::uint64_t bytes);
/// Whether this thread may have freed `address` since its count of frees was `mark`.
bool mayHaveFreed(std::uint64_t mark, std::uintptr_t address);

} // namespace tacit::runtime
