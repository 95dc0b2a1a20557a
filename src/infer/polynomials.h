// Polynomial equalities at loop heads and function exits.
#pragma once

#include "model/expr.h"
#include "summary/point_summary.h"

#include <string>
#include <vector>

namespace tacit::infer {

struct PolynomialClaim {
  /// Spelled as an `invariant` of a loop or an `ensures` of a function. It held on every row.
  model::Expr holds;
  /// A claim of degree 1 may repeat what the hull gives, but also covers floats and counters that
  /// never meet in the data flow.
  unsigned degree = 0;
  std::uint64_t samples = 0;
  bool confident = false;
  /// Whether it speaks only of what the point leaves unchanged.
  bool idle = false;
  /// Whether some variable that the point changes occurs to the first power alone.
  bool isSolved = false;
  std::vector<model::ColumnId> columns;
};

struct PolynomialClaims {
  /// No confident one follows from the others.
  std::vector<PolynomialClaim> claims;
  /// The highest degree that was sought, which falls as variables are added. Zero if none was.
  unsigned degree = 0;
  /// The bounds that were hit.
  std::vector<std::string> notes;
};

PolynomialClaims inferPolynomials(const summary::PointSummary& summary);

} // namespace tacit::infer
