// Finds the handles and the calls of a function, while its code is still as the source has it.
#pragma once

#include "instrument/ir.h"

#include <llvm/IR/ValueHandle.h>

namespace tacit::instrument {

struct EventPlan {
  struct Handle {
    llvm::Argument* argument = nullptr;
    std::string name;
    /// Where the parameter's variable lives.
    const Value* variable = nullptr;
  };

  struct Call {
    /// Null once other probes have replaced the call.
    llvm::WeakVH instruction;
    std::uint32_t stretch = 0;
    /// Whether its first argument is the variable of the first handle.
    bool passesHandle = false;
  };

  /// At most two.
  llvm::SmallVector<Handle, 2> handles;
  bool returnsHandle = false;
  std::vector<Call> calls;
};

EventPlan planEvents(Function& clone);

} // namespace tacit::instrument
