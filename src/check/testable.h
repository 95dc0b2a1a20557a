// Keeps out of a spec the lines that `tacit check` could never hold a run to.
#pragma once

#include "spec/spec.h"
#include "summary/point_summary.h"

namespace tacit::check {

/// Drops the lines of `learned` that no sample in `summaries`, which it was learned from, would put
/// to the test. Inference reads some lines off the code, and no row has their values. Gives their
/// number.
std::size_t dropUntestable(spec::Spec& learned, const summary::Summaries& summaries);

} // namespace tacit::check
