// Exact linear fits, read off an affine hull.
#pragma once

#include "infer/observation.h"

namespace tacit::infer {

struct Fit {
  /// `output == ...`, or `2 * output == ...`.
  model::Expr holds;
  /// The columns on the right.
  std::vector<Position> inputs;
};

/// One fit for each column of `seen` that the columns before it determine, by position. A fit that
/// is no well-typed C, such as a multiple of an address, is left out.
std::vector<std::pair<Position, Fit>> fitsOf(const Observation& seen);

} // namespace tacit::infer
