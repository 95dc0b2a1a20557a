// The copies behind `steady *: NAME`. Unlike the shadow, they cost only the code that names them.
#pragma once

#include "instrument/ir.h"

namespace tacit::instrument {

/// The globals that a `steady` line can name: those that the module defines, and whose address it
/// at most hands to calls. Each has its name in the source.
using SteadyGlobals = llvm::MapVector<llvm::GlobalVariable*, std::string>;
SteadyGlobals steadyGlobalsOf(llvm::Module& module);

/// Whether no code but the module's plain loads and stores can reach one of those, so that it needs
/// no evidence from runs.
bool isSealed(const llvm::GlobalVariable& global);

/// Each of `globals` that the instruction reads, writes or hands to a call.
llvm::SmallSetVector<llvm::GlobalVariable*, 1> globalsUsedBy(Instruction& instruction,
                                                             const SteadyGlobals& globals);

/// Writes the code that keeps `global`'s copy up to date. Gives a test of whether what
/// `instruction` reads differs from the copy, or null if it reads nothing.
Instruction* guardGlobalUse(Instruction& instruction, llvm::GlobalVariable& global);

/// Writes the code that fills the copy, if the global has one.
void startCopyOf(ProbeBuilder& builder, llvm::GlobalVariable& global);

} // namespace tacit::instrument
