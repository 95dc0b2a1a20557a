// Compiles a spec's `steady` and `redundant` lines, and those that `--tacit-harden` stands for.
#pragma once

#include "instrument/runtime.h"
#include "instrument/subject.h"
#include "spec/spec.h"

namespace tacit::instrument {

/// For when the module's other checks are in.
void harden(llvm::Module& module, const spec::Spec& spec, ModuleFacts& facts, Runtime& runtime);

/// Writes the code that must run before any of that: it copies the globals as they start.
void startHardening(ProbeBuilder& builder, Runtime& runtime);

} // namespace tacit::instrument
