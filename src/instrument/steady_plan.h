// What the checks of a `steady` line do at each of a function's instructions.
#pragma once

#include "instrument/steady_globals.h"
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

bool isConstantMemory(const Value* address);

/// They lie where the compiler has put them, with no shadow, so its reads cannot be checked.
bool readsVariableArguments(const Function& function);

/// Whether a `steady` line can name the variable. Others are memory, or have no name.
bool isSteadyLocal(const Variable& variable);

/// In order. A read is left out if the same local was just read or written.
std::vector<SteadyStep> steadyStepsIn(BasicBlock& block, const Variables& variables);

/// What `--tacit-harden` checks in the function, as `model::SiteMap::Function` lists names.
std::set<std::string> impliedNamesIn(Function& function, const Variables& variables,
                                     const SteadyGlobals& globals);

} // namespace tacit::instrument
