// What one output equals on each route: read off the code where it can be, else fitted to the rows.
#pragma once

#include "infer/observed_point.h"

#include <map>

namespace tacit::infer {

struct OutputValue {
  enum class Basis : std::uint8_t {
    Code,    ///< The path computes it.
    Fit,     ///< Enough distinct rows agree on it.
    WeakFit, ///< The rows agree on it, but there are too few.
  };

  /// `output == ...`, timed.
  model::Expr holds;
  Basis basis = Basis::Code;
  /// The same with the casts that the code has, which may also serve paths where it wraps.
  std::optional<model::Expr> exactly = std::nullopt;
  /// Whether the output was sometimes NaN, which equals nothing.
  bool mayBeNan = false;
};

/// `x == ... || x != x`.
model::Expr orNan(const model::Expr& equality);

/// By route. A finished route on which nothing explains the output has no entry.
std::map<std::size_t, OutputValue> valuesOf(const ObservedPoint& point, const model::Expr& output);

} // namespace tacit::infer
