// Everything that is kept of a set of rows. Merging is associative and commutative.
#pragma once

#include "base/integer.h"
#include "model/type.h"
#include "summary/hull.h"
#include "summary/sample_key.h"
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
/// Stands for every NaN in a hull and in a row of numbers. It is above infinity.
inline constexpr Int kOrderedNan = 0x7ff8000000000000;

/// What a row's word counts as: the decoded integer or address, or the ordered float.
Int numberOf(const model::Type& type, Word word);

/// A float's numbers are `orderedFloat`s, and leave NaN out.
struct ColumnFacts {
  Int min = kIntMax;
  Int max = kIntMin;
  /// Every value in order, or empty once there are more than `kMaxValues`.
  std::vector<Int> values;
  /// The greatest common divisor of the differences between values: 0 for a constant.
  /// It is not sought for pointers and floats, which have 0 or 1.
  Int modulus = 0;
  bool zeroSeen = false;
  bool nanSeen = false;

  friend bool operator==(const ColumnFacts&, const ColumnFacts&) = default;
};

/// The range of `left - right`, for two comparable columns of one kind. Pointers differ in bytes.
/// For floats only the sign is kept, and a NaN gives the range -1 to 1.
struct PairFacts {
  std::uint32_t left = 0;
  std::uint32_t right = 0;
  Int min = kIntMax;
  Int max = kIntMin;
  bool equalSeen = false;

  friend bool operator==(const PairFacts&, const PairFacts&) = default;
};

/// `result == min(left, right)`, or `max`, held on every row.
struct Extremum {
  std::uint32_t result = 0;
  std::uint32_t left = 0;
  std::uint32_t right = 0;
  bool isMax = false;

  friend auto operator<=>(const Extremum&, const Extremum&) = default;
};

/// Columns are numbered by position. An absent column reads as the constant zero.
struct Facts {
  std::uint64_t count = 0;
  std::vector<model::Type> types;
  std::vector<ColumnFacts> columns;
  /// In order of `right`, then `left`, with `left < right`.
  std::vector<PairFacts> pairs;
  /// In order, with `left < right`.
  std::vector<Extremum> extrema;
  /// Over decoded integers and addresses, and the `orderedFloat`s of floats.
  Hull hull;
  /// The distinct rows with the smallest hashes: a fair sample that is the same in any order of
  /// arrival. Of a pointer only its nullness is hashed, since addresses change from run to run.
  std::vector<std::vector<Word>> samples;
  /// Of each sample, in rising order.
  std::vector<SampleKey> sampleKeys;
  /// Whether coarsening has cut the rows short. The keys are still those of the whole rows, or else
  /// the samples would depend on when it happened. So `note` takes none.
  bool isCut = false;

  /// The range of `columns[a] - columns[b]`, in either order, if that pair is tracked or follows
  /// from constants, the hull and a tracked pair. What follows takes no account of comparability,
  /// and has `equalSeen` unless that is ruled out.
  std::optional<PairFacts> pair(std::uint32_t a, std::uint32_t b) const;

  /// The facts of the same rows with only these columns, in this order.
  Facts project(std::span<const std::uint32_t> positions) const;
  /// Both have the same types. An extremum that only one of them has is dropped, and so is a pair
  /// that one of them cannot give.
  void merge(const Facts& other);

  /// Takes in a row of `numberOf`s without counting it, so a second time changes nothing.
  void note(std::span<const Int> row);
  /// The part of `note` that keeps the samples. `row` may go on beyond the columns.
  void offerSample(std::span<const Int> row, const SampleKey& key);
  /// Keeps the first `width` columns.
  void cut(std::size_t width);
};

bool operator==(const Facts& a, const Facts& b);

} // namespace tacit::summary
