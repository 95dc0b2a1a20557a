// Chooses what every row of a point holds, whatever its path. Width is what costs time.
#pragma once

#include "instrument/draft.h"

namespace tacit::instrument {

/// Each fills in `draft.groups`, once the body is built.
void planFunctionColumns(Subject& subject, Draft& draft);
void planLoopColumns(Subject& subject, Draft& draft);

/// `variable` must have a declaration.
bool isInScope(const Variable& variable, const llvm::DILocation* location);

} // namespace tacit::instrument
