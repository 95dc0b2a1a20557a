// Chooses the columns among which polynomial equalities are sought. The fewer they are, the higher
// the degree that can be reached.
#pragma once

#include "instrument/draft.h"

namespace tacit::instrument {

/// Fills in `polynomialColumns`. `drafts` are laid out, with the function last.
void choosePolynomialColumns(Subject& subject, std::deque<Draft>& drafts);

} // namespace tacit::instrument
