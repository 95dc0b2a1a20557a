// Which details two versions of a point can be compared by.
#pragma once

#include "spec/spec.h"

namespace tacit::diff {

/// Details say how the work is done, so most of their changes are no change of meaning. One is, if
/// code of the same outline now gives the same output another value in the same case. This drops
/// all other details. The entries use the same names.
void keepRivalDetails(spec::Entry& before, spec::Entry& after);

} // namespace tacit::diff
