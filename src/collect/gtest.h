#pragma once

#include "collect/run.h"

namespace tacit::collect {

/// Replaces each run of a GoogleTest program that has several cases by one run for each. A run
/// whose cases cannot be listed stays as it is.
std::vector<Run> withCasesApart(const std::vector<Run>& runs);

} // namespace tacit::collect
