// Everything that is kept of a set of rows. Merging is associative and commutative.
#pragma once

#include "base/integer.h"
#include "model/type.h"
#include "summary/hull.h"
#include "wire/row.h"

#include <optional>
#include <span>
#include <vector>

namespace tacit::summary {

using wire::Word;

inline constexpr std::size_t kMaxValues = 8;
inline constexpr std::size_t kMaxSamples = 24;

/// Doubles as integers in the same order, with both zeros at 0. Not for NaN.
Int orderedFloat(double value);
double floatOfOrdered(Int ordered);

/// A float's numbers are `orderedFloat`s, and leave NaN out.
struct ColumnFacts {
  Int min = kIntMax;
  Int max = kIntMin;
  /// Every value in order, or empty once there are more than `kMaxValues`.
  std::vector<Int> values;
  /// The greatest common divisor of the differences between values: 0 for a constant. Integers only.
  Int modulus = 0;
  bool zeroSeen = false;
  bool nanSeen = false;
};

/// The range of `left - right`, for two comparable columns of one kind. Pointers differ in bytes.
/// For floats only the sign is kept, and a NaN gives the range -1 to 1.
struct PairFacts {
  std::uint32_t left = 0;
  std::uint32_t right = 0;
  Int min = kIntMax;
  Int max = kIntMin;
  bool equalSeen = false;
};

/// `result == min(left, right)`, or `max`, held on every row.
struct Extremum {
  std::uint32_t result = 0;
  std::uint32_t left = 0;
  std::uint32_t right = 0;
  bool isMax = false;
};

/// Columns are numbered by position. An absent column reads as the constant zero.
struct Facts {
  std::uint64_t count = 0;
  std::vector<model::Type> types;
  std::vector<ColumnFacts> columns;
  /// In order of `right`, then `left`, with `left < right`.
  std::vector<PairFacts> pairs;
  std::vector<Extremum> extrema;
  /// Over decoded integers and addresses, and the `orderedFloat`s of floats.
  Hull hull;
  /// The distinct rows with the smallest hashes: a fair sample that is the same in any order of
  /// arrival. Of a pointer only its nullness is hashed, since addresses change from run to run.
  std::vector<std::vector<Word>> samples;

  /// The range of `columns[a] - columns[b]`, in either order, if that pair is tracked.
  std::optional<PairFacts> pair(std::uint32_t a, std::uint32_t b) const;

  /// The facts of the same rows with only these columns, in this order.
  Facts project(std::span<const std::uint32_t> positions) const;
  /// Both have the same types. A pair or extremum that only one of them has is dropped.
  void merge(const Facts& other);
};

} // namespace tacit::summary
