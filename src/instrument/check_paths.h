// Gives each path through a function its own copy of the code, so that no two merge.
#pragma once

#include "instrument/ir.h"

namespace tacit::instrument {

/// For a function that will not run, and that keeps in memory each value that crosses blocks. Paths
/// part at the program's branches, as far as a limit on the size allows, and join again where a
/// loop ends or repeats. One that cannot reach a call of `goal` ends in a trap.
void unfoldPaths(Function& function, const Function& goal);

} // namespace tacit::instrument
