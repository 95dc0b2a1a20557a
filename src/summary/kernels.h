// Vector loops over the columns of a batch, in the widest instructions that the machine has.
// Arithmetic wraps, and every column has `kBatchRows` words.
#pragma once

#include "summary/sample_key.h"
#include "wire/row.h"

#include <cstddef>
#include <cstdint>

namespace tacit::summary {

using wire::Word;

inline constexpr std::size_t kBatchRows = 64;
/// Bit `i` stands for row `i` of a batch.
using RowSet = std::uint64_t;

/// Transposing reads up to this many words past the rows, and writes as many columns too many.
inline constexpr std::size_t kTransposeSlack = 3;

struct alignas(64) BatchColumn {
  Word words[kBatchRows];
};

inline constexpr BatchColumn kZeros = {};

/// What a column brings to a weighted sum.
enum class Summand : std::uint8_t { Plain, Stirred, NonZero };

inline constexpr std::int32_t kZeroColumn = -1;

/// Holds of a row if `left - right - low <= span`, without sign. The first two number columns.
struct Bound {
  std::int32_t left = 0;
  std::int32_t right = kZeroColumn;
  Word low = 0;
  Word span = 0;
};

/// Copying a row reads and writes up to this many words past it.
inline constexpr std::size_t kCopySlack = 8;

struct RowCopy {
  const Word* from = nullptr;
  Word* to = nullptr;
  std::size_t words = 0;
};

/// Comparing keys reads up to this many past them.
inline constexpr std::size_t kOrderSlack = 8;

/// Bit `k` stands for key `k`. Those past the keys mean nothing.
struct KeyOrders {
  std::uint64_t less = 0;
  std::uint64_t greater = 0;
};

struct Kernels {
  /// In order.
  void (*copyRows)(const RowCopy* copies, std::size_t count);
  /// From `kBatchRows` rows of `width` words.
  void (*transpose)(const Word* rows, std::size_t width, BatchColumn* columns);
  /// Turns the bits of doubles into their `numberOf`s.
  void (*orderFloats)(BatchColumn& column);
  /// `out = base + weight * summand(column)`. Any two of the columns may be one.
  void (*addWeighted)(const BatchColumn& base, const BatchColumn& column, Summand summand,
                      Word weight, BatchColumn& out);

  /// The rows where `left - right - low > span`, without sign.
  RowSet (*outside)(const BatchColumn& left, const BatchColumn& right, Word low, Word span);
  /// How many of the bounds hold of every row before the first that does not.
  std::size_t (*boundsKept)(const BatchColumn* columns, const Bound* bounds, std::size_t count);
  /// The rows where `left < right`, with sign.
  RowSet (*less)(const BatchColumn& left, const BatchColumn& right);
  RowSet (*notAmong)(const BatchColumn& column, const Word* values, std::size_t count);
  /// The rows where `modulus`, which is not zero, does not divide `column - low`.
  RowSet (*notMultiple)(const BatchColumn& column, Word low, Word modulus);
  /// The rows for which no key has the same identity and addresses that are the same or, unless
  /// `exactly`, lower.
  RowSet (*unmatched)(const BatchColumn& identities, const BatchColumn& addresses,
                      const SampleKey* keys, std::size_t count, bool exactly);

  /// Each of at most 64 keys with one other, or with its own partner.
  KeyOrders (*orderWithKey)(const std::int64_t* keys, std::int64_t other, std::size_t count);
  KeyOrders (*orderWithKeys)(const std::int64_t* keys, const std::int64_t* partners,
                             std::size_t count);
};

const Kernels& chosenKernels();

} // namespace tacit::summary
