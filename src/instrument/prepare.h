// Reshapes a clone, without changing what it does, so that it is simple to describe and to probe.
#pragma once

#include "instrument/ir.h"
#include "instrument/library.h"

namespace tacit::instrument {

/// Leaves only the prologue, which puts the parameters in their variables, in the entry block.
void splitPrologue(Function& function);

/// Turns `std::min`, `std::max` and `abs` into selects.
void expandLibraryCalls(Function& function, Library& library);

/// Gives a block of its own to each edge that leaves a switch, a computed goto or a call that may
/// throw, and to each that feeds a phi. Handlers that never go on to a normal end stay shared.
void separateEdges(Function& function);

/// The blocks from which a `ret` can be reached.
llvm::DenseSet<const BasicBlock*> blocksThatReturn(const Function& function);

} // namespace tacit::instrument
