// Decides which statements need a column, and where each column and outcome goes in the row.
#pragma once

#include "instrument/draft.h"

namespace tacit::instrument {

/// Completes `draft.point` from the nodes and groups, which keep the numbers given out.
void layOut(Draft& draft);

} // namespace tacit::instrument
