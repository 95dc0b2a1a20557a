// Summaries as bytes, for profiles.
#pragma once

#include "base/bytes.h"
#include "summary/point_summary.h"

namespace tacit::summary {

void encode(ByteWriter& out, const Summaries& summaries);

/// Throws `Error` unless the result is well formed.
Summaries decodeSummaries(ByteReader& in);

} // namespace tacit::summary
