// Compiles a spec's `steady` and `redundant` lines.
#pragma once

#include "instrument/runtime.h"
#include "instrument/subject.h"
#include "spec/spec.h"

namespace tacit::instrument {

/// For when the module's other checks are in. Says whether the module now writes to the shadow of
/// memory, which must then be started.
bool harden(llvm::Module& module, const spec::Spec& spec, ModuleFacts& facts, Runtime& runtime);

/// Writes the code that makes the shadow, and puts the module's globals in it as they start.
void startShadow(ProbeBuilder& builder, Runtime& runtime);

} // namespace tacit::instrument
