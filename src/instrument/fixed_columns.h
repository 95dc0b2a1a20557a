// Chooses what every row of a point holds, whatever its path. Width is what costs time.
#pragma once

#include "instrument/draft.h"

namespace tacit::instrument {

/// Each fills in `draft.groups`, once the body is built.
void planFunctionColumns(Subject& subject, Draft& draft);
void planLoopColumns(Subject& subject, Draft& draft);

/// The parameters and locals that a name can mean at the head of a loop.
std::map<std::string, const Variable*> variablesInSight(const Subject& subject, const Region& loop);

} // namespace tacit::instrument
