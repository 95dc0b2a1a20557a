// Compiles the readers that `wire/reader.h` describes.
#pragma once

#include "instrument/ir.h"
#include "wire/abi.h"

namespace tacit::instrument {

/// A function of the `type` of `__tacit_snapshot` for just these fields, or null if the processor
/// or one of the fields does not suit. Unless it `mindsFrees`, its `frame` must be null.
Function* readerOf(llvm::Module& module, llvm::FunctionType* type,
                   llvm::ArrayRef<wire::Field> fields, bool mindsFrees);

} // namespace tacit::instrument
