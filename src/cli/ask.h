#pragma once

#include "collect/run.h"

namespace tacit::cli {

/// Asks the user whether the run was right, and sets its outcome. One that crashed or hung stays
/// failed, and one that gets no answer is skipped. Runs take turns.
void askForOutcome(const collect::Run& run, collect::RunResult& result);

} // namespace tacit::cli
