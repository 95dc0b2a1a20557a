// Vector loops over the columns of a batch, in the widest instructions that the machine has.
// Arithmetic wraps, and every column has `kBatchRows` words.
#pragma once

#include "summary/sample_key.h"
#include "wire/row.h"

#include <cstddef>
#include <cstdint>
#include <span>

namespace tacit::summary {

using wire::Word;

inline constexpr std::size_t kBatchRows = 64;
/// Bit `i` stands for row `i` of a batch.
using RowSet = std::uint64_t;

/// A batch's rows are padded to a multiple of this many words, and aligned to as many.
inline constexpr std::size_t kStrideUnit = 4;

constexpr std::size_t strideOf(std::size_t width) {
  return (width + kStrideUnit - 1) / kStrideUnit * kStrideUnit;
}

struct alignas(64) BatchColumn {
  Word words[kBatchRows];
};

inline constexpr BatchColumn kZeros = {};

struct Weighted {
  std::uint32_t column = 0;
  Word weight = 0;
};

/// A part of a `SampleKey`, as a sum over columns.
struct HashTerms {
  Word constant = 0;
  /// Each adds its weight times its `stirred` word.
  std::span<const Weighted> stirred;
  /// Each adds its weight where it is not zero.
  std::span<const Weighted> nonZero;
  /// Whether the sum is then stirred and multiplied by `kFinalWeight`.
  bool isFinal = false;
};

inline constexpr std::int32_t kZeroColumn = -1;

/// Holds of a row if `left - right - low <= span`, without sign. The first two number columns.
struct Bound {
  std::int32_t left = 0;
  std::int32_t right = kZeroColumn;
  Word low = 0;
  Word span = 0;
};

/// Comparing keys reads up to this many past them.
inline constexpr std::size_t kOrderSlack = 8;

/// Bit `k` stands for key `k`. Those past the keys mean nothing.
struct KeyOrders {
  std::uint64_t less = 0;
  std::uint64_t greater = 0;
};

struct Kernels {
  /// From `kBatchRows` rows that are `stride` words apart, to as many columns.
  void (*transpose)(const Word* rows, std::size_t stride, BatchColumn* columns);
  /// Turns the bits of doubles into their `numberOf`s.
  void (*orderFloats)(BatchColumn& column);
  /// `out = base + weight * column`. Any two of the columns may be one.
  void (*addWeighted)(const BatchColumn& base, const BatchColumn& column, Word weight,
                      BatchColumn& out);
  void (*hash)(const BatchColumn* columns, const HashTerms& terms, BatchColumn& out);

  /// The rows where `left - right - low > span`, without sign.
  RowSet (*outside)(const BatchColumn& left, const BatchColumn& right, Word low, Word span);
  /// How many of the bounds hold of every row before the first that does not.
  std::size_t (*boundsKept)(const BatchColumn* columns, const Bound* bounds, std::size_t count);
  /// The rows where `left < right`, with sign.
  RowSet (*less)(const BatchColumn& left, const BatchColumn& right);
  /// There are from 1 to `kMaxValues` values.
  RowSet (*notAmong)(const BatchColumn& column, const Word* values, std::size_t count);
  /// The rows where `modulus`, which is not zero, does not divide `column - low`.
  RowSet (*notMultiple)(const BatchColumn& column, Word low, Word modulus);

  /// Each of at most 64 keys with one other, or with its own partner.
  KeyOrders (*orderWithKey)(const std::int64_t* keys, std::int64_t other, std::size_t count);
  KeyOrders (*orderWithKeys)(const std::int64_t* keys, const std::int64_t* partners,
                             std::size_t count);
};

const Kernels& chosenKernels();

} // namespace tacit::summary
