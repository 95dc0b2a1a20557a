// Compiles a spec's `steady` and `redundant` lines.
#pragma once

#include "instrument/runtime.h"
#include "instrument/subject.h"
#include "spec/spec.h"

namespace tacit::instrument {

/// For when the module's other checks are in. Says whether the module now writes to the shadow of
/// memory, which must then be started.
bool harden(llvm::Module& module, const spec::Spec& spec, ModuleFacts& facts, Runtime& runtime);

} // namespace tacit::instrument
