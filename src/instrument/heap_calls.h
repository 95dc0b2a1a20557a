// Recognises the calls that allocate and free, even through a pointer to the function.
#pragma once

#include "instrument/ir.h"

namespace tacit::instrument {

/// Each value may be missing. For a call through a pointer, it is zero at run time unless the
/// callee turns out to be the allocator.
struct HeapCall {
  Value* freed = nullptr;
  /// Whether the block is from `malloc`, and not from an `operator new`.
  bool isMalloced = true;
  /// The size of the block that the call returns.
  Value* bytes = nullptr;
  /// Whether it returns a new string, whose size is known only afterwards.
  bool givesString = false;
};

/// Writes the code for the values just before `call`.
HeapCall heapCallOf(CallBase& call);

/// The function of the C allocator that has the call's types, if one has.
StringRef allocatorLike(const CallBase& call);

/// The program's own calls, without those of checks.
std::vector<CallBase*> programCallsIn(Function& function);

/// Where code goes that is to run once `instruction` is done. May split an edge.
Instruction* placeAfter(Instruction& instruction);

/// After the stack slots at the start of the function.
Instruction* startOf(Function& function);

} // namespace tacit::instrument
