// What `--tacit-inject` does to a module. wire/fault.h gives the plan.
#pragma once

#include "instrument/ir.h"
#include "instrument/options.h"

namespace tacit::instrument {

/// A module of the user's gets its bitcode and a way to be replaced, and that bitcode becomes a
/// part of an overlay. `instrument` adds the probes or checks in between. An overlay gets checks
/// or nothing.
void addInjection(llvm::Module& module, const Options& options,
                  llvm::function_ref<void()> instrument);

} // namespace tacit::instrument
