#pragma once

#include "base/bytes.h"
#include "base/integer.h"
#include "summary/field.h"

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace tacit::summary {

/// `sum(coefficients[i] * value[i]) + constant == 0`, in integers with no common factor.
struct Equation {
  std::vector<Int> coefficients;
  Int constant = 0;

  friend bool operator==(const Equation&, const Equation&) = default;
};

/// The affine hull of some rows: all the linear equalities that they share.
class Hull {
public:
  /// A part of how a column moves: by `factor` times the movement of the free column `column`.
  struct Term {
    std::uint32_t column = 0;
    field::Residue factor = 1;

    friend bool operator==(const Term&, const Term&) = default;
  };

  Hull() = default;
  explicit Hull(std::size_t width);

  std::size_t width() const { return width_; }
  /// The dimension plus one: how many of the rows were news. Zero with no rows.
  std::size_t rank() const { return rank_; }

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
  /// The one of `equations` that determines this column.
  std::optional<Equation> equationFor(std::uint32_t column) const;
  /// `value[a] - value[b]`, if it is the same in every row.
  std::optional<Int> difference(std::uint32_t a, std::uint32_t b) const;

  /// One of the rows: the only thing here that depends on their order.
  std::span<const Int> origin() const { return origin_; }
  /// In order of column. None for a constant; a column that is free has itself alone.
  std::span<const Term> terms(std::uint32_t column) const {
    return {terms_.data() + starts_[column], terms_.data() + starts_[column + 1]};
  }
  bool isFree(std::uint32_t column) const {
    return !terms(column).empty() && terms(column).front().column == column;
  }

  void encode(ByteWriter& out) const;
  static Hull decode(ByteReader& in, std::size_t width);

  /// Whether they are the same set of points.
  friend bool operator==(const Hull& a, const Hull& b);

private:
  bool contains(std::span<const Int> row) const;
  /// Makes the hull reach along `direction`, which is used up.
  bool extend(std::vector<field::Residue>& direction);

  std::uint32_t width_ = 0;
  std::uint32_t rank_ = 0;
  std::vector<Int> origin_;
  /// The reduced row-echelon form of the hull's directions, column by column and without zeros.
  std::vector<Term> terms_;
  std::vector<std::uint32_t> starts_;
};

} // namespace tacit::summary
