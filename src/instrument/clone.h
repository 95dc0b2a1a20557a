// Keeps a function twice: as it was, and as a clone that gets the probes.
#pragma once

#include "instrument/ir.h"
#include "instrument/options.h"

namespace tacit::instrument {

/// A private copy that shares the original's debug information until `finishClone`.
Function& cloneFunction(Function& original);

/// Makes the clone cheap to compile, and gives it debug information of its own or none.
void finishClone(Function& clone, Options::DebugInfo debugInfo);

void eraseClone(Function& clone);

/// Makes `original` hand each call to `clone` while the byte at `flag` is set.
void addDispatch(Function& original, Function& clone, llvm::Constant* flag);

/// Whether the function takes the address of its labels, which belong to one copy only.
bool hasLabelAddresses(const Function& function);

} // namespace tacit::instrument
