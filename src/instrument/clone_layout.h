// A clone is compiled without optimisation, which takes each block as it comes. This puts its
// blocks and instructions in the order from which that gives good code.
#pragma once

#include "instrument/ir.h"

namespace tacit::instrument {

void arrangeForSpeed(Function& clone);

} // namespace tacit::instrument
