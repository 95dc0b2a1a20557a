// Calls into the runtime that hardly ever run, and so must not weigh on the code around them.
#pragma once

#include "instrument/runtime.h"

namespace tacit::instrument {

/// Where to put code that runs before `place` if `condition` holds, which it seldom does.
Instruction* coldPlaceBefore(Instruction* place, Value* condition);

/// Of a function that saves the registers itself.
CallBase* callCold(Runtime& runtime, ProbeBuilder& builder, StringRef name,
                   llvm::ArrayRef<Value*> arguments);

/// Calls `__tacit_<name>` before `place` if `condition` holds, which it hardly ever does.
void callIfFaulty(Runtime& runtime, Value* condition, Instruction* place, StringRef name,
                  llvm::ArrayRef<Value*> arguments);

} // namespace tacit::instrument
