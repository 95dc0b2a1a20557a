// What is kept of a point's rows in order to find its polynomial equalities.
#pragma once

#include "base/bytes.h"
#include "model/point.h"
#include "summary/polynomial_space.h"
#include "wire/row.h"

#include <optional>
#include <span>
#include <vector>

namespace tacit::summary {

/// A point with more rows than this in all is given up, so that hot loops cost next to nothing.
inline constexpr std::uint64_t kMaxPolynomialRows = std::uint64_t{1} << 22U;

/// Keeps witnesses: a few rows that satisfy only the polynomials that all rows satisfy. Which rows
/// those are depends on the order of arrival, but the polynomials do not. An absent value reads as
/// zero, which can hide an equality but cannot make a false one.
class PolynomialFacts {
public:
  struct Variable {
    model::ColumnId column = model::kNone;
    model::Type type;
    /// The most binary places that a float's values have needed.
    std::uint8_t places = 0;
    /// Whether a float was once no small dyadic rational. It then reads as zero, and is of no use.
    bool inexact = false;
  };

  /// Of no point, and neutral in a merge.
  PolynomialFacts() = default;
  explicit PolynomialFacts(const model::Point& point);

  /// `columns` starts with the row's fixed columns.
  void add(std::span<const wire::Word> columns, bool unfinished) {
    if (variables_.empty() || (unfinished && needsExit_)) return;
    if (++count_ <= kMaxPolynomialRows && !exhausted_) observe(columns);
  }
  /// The same for `count` rows of `width` words. `areMixtures` says that each is an affine
  /// combination of rows that were added before.
  void addBatch(const wire::Word* rows, std::size_t width, std::size_t count, bool unfinished,
                bool areMixtures);
  /// Both are of one point.
  void merge(const PolynomialFacts& other);

  void encode(ByteWriter& writer) const;
  static PolynomialFacts decode(ByteReader& reader, const model::Point& point);

  /// The first `kMaxPolynomialVariables` of the point's polynomial columns.
  std::span<const Variable> variables() const { return variables_; }
  std::uint64_t count() const { return count_; }
  bool gaveUp() const { return count_ > kMaxPolynomialRows; }
  /// Good up to `affordableDegree`. None if the point was given up or is known to have no equality.
  std::vector<std::vector<Modular>> witnesses() const;

private:
  void addMixtures(const wire::Word* rows, std::size_t width, std::size_t count,
                   std::uint32_t curved);
  /// Says whether a recent row had this hash, and notes that this one has.
  bool isRecent(std::uint64_t hash);
  void observe(std::span<const wire::Word> columns);
  void insert(std::span<const wire::Word> row);
  void keepIfNews(std::span<const wire::Word> row);
  void convert(std::span<const wire::Word> row, std::span<Modular> numbers) const;
  void exhaust();
  bool hasWitnesses() const { return !gaveUp() && !exhausted_; }

  std::vector<Variable> variables_;
  bool needsExit_ = false;
  std::uint64_t count_ = 0;
  bool exhausted_ = false;
  /// One word for each variable of each witness. A float is in fixed point.
  std::vector<wire::Word> witnesses_;
  /// The hashes of recent rows.
  std::vector<std::uint64_t> recent_;
  /// Of the current row.
  std::vector<Modular> numbers_;
  /// Most points see few rows, so the algebra waits until there are too many to keep.
  std::optional<VanishingSpace> space_;
};

} // namespace tacit::summary
