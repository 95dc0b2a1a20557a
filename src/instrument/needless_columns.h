// Finds the loads and stores whose value the row gives anyway.
#pragma once

#include "instrument/draft.h"

namespace tacit::instrument {

/// Also marks the stores whose place must be read again when the point ends.
void dropNeedlessColumns(Draft& draft);

} // namespace tacit::instrument
