#pragma once

#include "infer/sequences.h"
#include "infer/type_invariants.h"

namespace tacit::infer {

/// The claims that held on entry to and exit from every operation that recorded their sequence.
/// They speak of `*this`, but perhaps also of other things that the operations share.
std::vector<SequenceClaim> inferTypeSequences(const TypeUses& uses);

} // namespace tacit::infer
