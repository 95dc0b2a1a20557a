// Reads a row's key against a point's body.
#pragma once

#include "model/point.h"
#include "wire/row.h"

#include <optional>
#include <span>
#include <vector>

namespace tacit::model {

using wire::Word;

inline constexpr std::uint32_t kWholeKey = UINT32_MAX;

struct Path {
  struct Step {
    BlockId block = 0;
    /// How many of the block's statements the key accounts for.
    std::uint32_t statements = 0;
    /// The index of the successor taken, or `kNone` at the path's end.
    std::uint32_t taken = kNone;
  };

  std::vector<Step> steps;
  /// The columns of the row in order, fixed ones first.
  std::vector<ColumnId> columns;
  /// False if the key was cut before the end of the body.
  bool complete = true;
};

inline bool keyBit(std::span<const Word> key, std::uint32_t bit) {
  return ((key[bit / 64] >> (bit % 64)) & 1U) != 0;
}

inline bool isAbsent(const Column& column, std::span<const Word> key) {
  return column.absentBit != kNone && keyBit(key, column.absentBit);
}

/// The column that a statement adds to the row, or `kNone`.
ColumnId columnOf(const Statement& statement);

/// Follows `key` until the body ends or a bit from `keptBits` on is needed.
/// Gives nothing if the key names a successor that does not exist.
std::optional<Path> followKey(const Point& point, std::span<const Word> key,
                              std::uint32_t keptBits = kWholeKey);

} // namespace tacit::model
