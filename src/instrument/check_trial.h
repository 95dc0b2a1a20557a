// Finds the checks that cannot fail, so that they need no code.
//
// Most learned lines are read off the code, and stay true of it until it is edited. The optimiser
// seldom sees that, since probes and merging paths hide it. So the checks are first tried on a copy
// of the function that never runs. There all memory is readable and each path stands alone, and a
// check is proved if the optimiser removes its report.
#pragma once

#include "instrument/check_function.h"

namespace tacit::instrument {

/// Clears `onExit` in each line that is sure to hold there, unless a check at the start has failed.
/// Call it before any function of the module has checks.
void dropProvedChecks(const Enforcement& enforcement, Function& function,
                      std::span<PointLines> points);

} // namespace tacit::instrument
