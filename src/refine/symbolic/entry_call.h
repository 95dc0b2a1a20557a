// The call of the entry, with an input object for each parameter.
#pragma once

#include "refine/symbolic/world.h"

namespace tacit::symbolic {

struct EntryCall {
  struct Parameter {
    const Variable* variable = nullptr;
    ObjectId object = 0;
  };

  /// Throws `Error` if a parameter is passed in a way that a replay cannot imitate.
  EntryCall(World& world, const Routine& entry);

  const Routine& routine;
  std::vector<Parameter> parameters;
  /// One for each of the function's arguments in LLVM.
  std::vector<Term> arguments;
  /// For a libFuzzer harness, its data, which has exactly the size that it is given.
  ObjectId fuzzData = 0;
  /// What is true of every call.
  Term condition = truth(true);
};

/// Whether the function takes its input as libFuzzer gives it.
bool isHarness(const Routine& routine);

} // namespace tacit::symbolic
