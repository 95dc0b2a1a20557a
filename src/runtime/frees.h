// Freed memory still reads well, so the runtime keeps each thread's latest frees.
#pragma once

#include "runtime/frames.h"

namespace tacit::runtime {

/// The lane of the code that is running: the first that it has not interrupted.
inline Lane& runningLane() {
  return lanes[0].busy == 0 ? lanes[0] : lanes[lanes[1].busy == 0 ? 1 : 2];
}

/// Whether `freedSince` can be true at all.
inline bool anyFreedSince(const Frame& frame) { return runningLane().frees != frame.freesAtEntry; }

/// Whether the thread may have freed `address` since it entered `frame`.
bool freedSince(const Frame& frame, std::uintptr_t address);

} // namespace tacit::runtime
