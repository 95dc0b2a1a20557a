// Tells the runtime of the code that may write memory and keep no shadow. See wire/shadow.h.
#pragma once

#include "instrument/runtime.h"
#include "instrument/subject.h"
#include "wire/shadow.h"

namespace tacit::instrument {

/// `fread` for `fread_unlocked`, `stat` for `stat64`.
std::string cNameOf(const Function& function);

/// Whether the function's stores can go to the shadow too.
bool canKeepShadow(const Function& function);

/// For a function of the C library that writes only what some of its arguments point at: the
/// half-open range of their indexes.
std::optional<std::pair<unsigned, unsigned>> argumentsFilledBy(const Function& callee);

/// The `wire::Callee` of a function that the module does not define.
llvm::GlobalVariable& recordOfCallee(Function& callee);

/// The least that a stranger must reach to change what is read.
wire::Reach reachOfRead(const LoadInst& read, ModuleFacts& facts);

/// Writes the call of `__tacit_start_shadowing`.
void startShadowing(ProbeBuilder& builder, Runtime& runtime);

} // namespace tacit::instrument
