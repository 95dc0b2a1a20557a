// The process's link to the arena of `wire/trace.h`.
#pragma once

#include "wire/trace.h"

namespace tacit::runtime {

/// Null unless some module records.
extern constinit wire::TraceArena* traceArena;

/// Where the calling thread keeps its history: in the arena if that has room, else in private.
struct TraceCursor {
  wire::Word* history;
  /// Null if it is private.
  wire::TraceThread* shared;
};

extern constinit thread_local TraceCursor traceCursor;

void attachTraceCursor();

} // namespace tacit::runtime
