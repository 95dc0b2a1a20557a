// Where a line stands among the things that a failing run does and no passing run did. A fault
// comes before most of them and is soon followed by some. Its consequences come after many.
#pragma once

#include "localize/flow.h"

namespace tacit::localize {

/// Averaged over the failing runs that reach the line.
struct Surprise {
  /// The logarithm of how much was new before it first ran.
  ByLine before;
  /// From 0 to 1: the share of all that had been new by then which came within a few steps of it.
  ByLine after;
  /// The logarithm of how many new steps the run still had after its last.
  ByLine remaining;
};

Surprise measureSurprise(const Scene& scene);

} // namespace tacit::localize
