#pragma once

#include "instrument/ir.h"
#include "instrument/options.h"

namespace tacit::instrument {

/// Describes and probes each of the user's functions. One that resists is left as it is and listed.
void instrumentModule(llvm::Module& module, const Options& options);

} // namespace tacit::instrument
