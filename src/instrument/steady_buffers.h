// The buffers that functions of the C library read and fill.
#pragma once

#include "instrument/ir.h"

namespace tacit::instrument {

struct BufferSpan {
  Value* start = nullptr;
  /// A string ends sooner, at its zero.
  Value* bytes = nullptr;
  bool isString = false;
};

/// `name` is the callee's.
bool readsBuffer(const CallBase& call, StringRef name);
bool fillsBuffer(const CallBase& call, StringRef name);
/// Whether it is a `scanf` that may store a text of any length, or a `printf` with a `%n`.
bool scansUnboundedText(const CallBase& call, StringRef name);
bool printsCount(const CallBase& call, StringRef name);

/// `builder` must stand before the call for the first, and after it for the
/// second.
std::vector<BufferSpan> buffersReadBy(ProbeBuilder& builder, CallBase& call, StringRef name);
std::optional<BufferSpan> bufferFilledBy(ProbeBuilder& builder, CallBase& call, StringRef name);

} // namespace tacit::instrument
