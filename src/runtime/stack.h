#pragma once

#include "runtime/message.h"

namespace tacit::runtime {

/// Adds a line for each call from the one that returns to `innermost` outwards.
void addStack(Report& report, const void* innermost);

} // namespace tacit::runtime
