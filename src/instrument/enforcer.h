#pragma once

#include "instrument/ir.h"
#include "instrument/options.h"

namespace tacit::instrument {

/// Compiles the checks of `options.enforcedSpec` into the module, which gets no probes. Throws
/// `Error` for a spec that cannot be read.
void enforceSpec(llvm::Module& module, const Options& options);

} // namespace tacit::instrument
