#pragma once

#include "base/bytes.h"
#include "base/integer.h"

#include <cstdint>
#include <span>
#include <vector>

namespace tacit::summary {

/// `sum(coefficients[i] * value[i]) + constant == 0`, in integers with no common factor.
struct Equation {
  std::vector<Int> coefficients;
  Int constant = 0;
};

/// The affine hull of some rows: all the linear equalities that they share.
class Hull {
public:
  explicit Hull(std::size_t width = 0);

  std::size_t width() const;
  /// The dimension plus one: how many of the rows were news. Zero with no rows.
  std::size_t rank() const;

  /// Says whether the row was news.
  bool add(std::span<const Int> row);
  void merge(const Hull& other);
  /// The hull of the same rows with only these columns, in this order. They may repeat.
  Hull project(std::span<const std::uint32_t> columns) const;

  bool satisfies(const Equation& equation) const;
  /// One equation for each column that the columns before it determine. That column has its last
  /// coefficient, which is positive, and the others are on columns that nothing earlier determines.
  /// An equation whose coefficients are too large to be meant is left out.
  std::vector<Equation> equations() const;
};

} // namespace tacit::summary
