// Exact linear fits, read off an affine hull.
#pragma once

#include "infer/body_analysis.h"
#include "infer/observation.h"

namespace tacit::infer {

struct Fit {
  /// `output == ...`, or `2 * output == ...`.
  model::Expr holds;
  /// The columns on the right.
  std::vector<Position> inputs;
  /// The constant part of a distance between two pointers, in bytes and in elements.
  Int offsetBytes = 0;
  Int offset = 0;
};

/// Whether the fit may only say how far apart two objects happened to lie.
bool restsOnLayout(const Observation& seen, const Fit& fit, const CodeHints& hints);

/// One fit for each column of `seen` that the columns before it determine, by position. A fit that
/// is no well-typed C, such as a multiple of an address, is left out.
std::vector<std::pair<Position, Fit>> fitsOf(const Observation& seen);

} // namespace tacit::infer
