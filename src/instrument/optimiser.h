// LLVM's own passes, for one function at a time.
#pragma once

#include "instrument/ir.h"

namespace tacit::instrument {

/// `passes` is in the syntax of `opt -passes`, and may include `equal-sums`, which decides the
/// comparison of two groupings of one sum. They see nothing of the target but its data layout.
void runPasses(Function& function, StringRef passes);

} // namespace tacit::instrument
