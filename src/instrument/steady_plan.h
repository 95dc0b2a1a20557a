// What the checks of a `steady` line do at each of a function's instructions.
#pragma once

#include "instrument/variables.h"

namespace tacit::instrument {

struct SteadyStep {
  enum class Kind : std::uint8_t {
    WritesLocal,
    ReadsLocal,
    WritesMemory,
    ReadsMemory,
    /// Code that keeps no shadow may read or write through the call's arguments.
    CallsOut,
  };

  Kind kind = Kind::CallsOut;
  Instruction* instruction = nullptr;
  const Variable* local = nullptr;
};

/// Whether a `steady` line can name the variable. Others are memory, or have no name.
bool isSteadyLocal(const Variable& variable);

/// In order. A read is left out if the same local was just read or written.
std::vector<SteadyStep> steadyStepsIn(BasicBlock& block, const Variables& variables);

} // namespace tacit::instrument
