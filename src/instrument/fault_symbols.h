// What an overlay shares with the module that it stands in for. wire/fault.h gives the plan.
#pragma once

#include "instrument/ir.h"

namespace tacit::instrument {

/// Both lists come out the same for a module and for its bitcode.
struct SharedSymbols {
  explicit SharedSymbols(llvm::Module& module);

  /// Those that get a stand-in.
  std::vector<Function*> functions;
  /// Those whose address the overlay takes from the program.
  llvm::SetVector<llvm::GlobalValue*> borrowed;
};

/// Makes the functions find each borrowed symbol in the array that `table` points to.
void borrowSymbols(const SharedSymbols& symbols, llvm::GlobalVariable& table);

/// What stands for `symbol` in that array: itself, or for a thread-local, a function that finds it.
llvm::Constant* tableEntryFor(llvm::GlobalValue& symbol);

/// A global of the module's own that no sanitizer touches.
llvm::GlobalVariable* addPrivateData(llvm::Module& module, llvm::Constant* contents,
                                     bool isConstant);
llvm::GlobalVariable* addPointerArray(llvm::Module& module,
                                      llvm::ArrayRef<llvm::Constant*> pointers);

} // namespace tacit::instrument
