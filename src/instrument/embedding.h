// Puts a module's description in its object file, and has it registered at start-up.
#pragma once

#include "instrument/runtime.h"

namespace tacit::instrument {

/// A function that has probes.
struct Probed {
  Function* original = nullptr;
  Function* clone = nullptr;
  std::uint32_t point = 0;
};

/// Also connects each original to its clone.
void embed(llvm::Module& module, Runtime& runtime, const model::Module& description,
           llvm::ArrayRef<Probed> functions);

bool isInstrumented(const llvm::Module& module);

/// One of the module's own, which the sanitizers leave alone.
llvm::GlobalVariable* addGlobal(llvm::Module& module, llvm::Constant* contents, StringRef name,
                                bool isConstant);

/// Calls `__tacit_<entryPoint>(&record)` before any constructor of the program's.
void addConstructor(llvm::Module& module, Runtime& runtime, StringRef name, StringRef entryPoint,
                    llvm::GlobalVariable& record);

model::SourceFile sourceFileOf(const llvm::DIFile& file);

} // namespace tacit::instrument
