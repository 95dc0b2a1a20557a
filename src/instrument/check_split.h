// Splits the checks at one place into a quick test, and a function that finds out what is wrong.
//
// The test keeps no values for a report, and goes to that function at the first failed claim or
// probe. So its paths never merge with theirs, and the optimiser can share its probes and loads.
// The function does all the checks again, in full.
#pragma once

#include "instrument/ir.h"

namespace tacit::instrument {

/// The checks are the blocks from `first` up to `after`. They write only their own locals, and no
/// value of theirs is used elsewhere. Leaves unreachable blocks behind.
void splitChecks(BasicBlock& first, BasicBlock& after);

} // namespace tacit::instrument
