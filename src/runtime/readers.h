// The runtime's side of `wire/reader.h`.
#pragma once

#include <ucontext.h>

namespace tacit::runtime {

void prepareReaders();

/// If the fault was in a reader, makes it give up, and says so.
bool recoverReader(ucontext_t& context);

} // namespace tacit::runtime
