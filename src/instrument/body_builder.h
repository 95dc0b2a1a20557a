// Makes the acyclic body of a function or loop.
#pragma once

#include "instrument/draft.h"

namespace tacit::instrument {

/// Fills in `draft.nodes`. The points inside `draft.region` must have been built.
void buildBody(Subject& subject, Draft& draft);

/// Gives a value to each slot that a loop's body reads and that no fixed column sets.
void openUnrecordedVariables(Subject& subject, Draft& draft);

} // namespace tacit::instrument
