// The comparisons that are tried on the elements of a point's sequences.
#pragma once

#include "model/point.h"

#include <cstdint>
#include <vector>

namespace tacit::summary {

inline constexpr std::size_t kMaxSequenceCandidates = 2048;
inline constexpr std::size_t kMaxSequenceFlags = 2;

/// A position in a sequence: a fixed column, if any, plus an offset.
struct IndexBound {
  model::ColumnId column = model::kNone;
  int offset = 0;

  friend bool operator==(const IndexBound&, const IndexBound&) = default;
};

/// Compares each element `a[k]`, for `from <= k < to`, with something.
struct SequenceCandidate {
  enum class With : std::uint8_t {
    Constant,     ///< `constant`.
    Column,       ///< Fixed column `other`.
    Successor,    ///< `a[k + 1]`, where that is in the range.
    Same,         ///< `b[k]`, where `b` is sequence `other`.
    End,          ///< `b[k + len(b) - len(a)]`.
    ReversedHead, ///< `b[len(a) - 1 - k]`.
    ReversedEnd,  ///< `b[len(b) - 1 - k]`.
    Text,         ///< The whole of `a` with the whole of `b`, as `strcmp` does.
  };

  std::uint32_t sequence = 0;
  IndexBound from;
  IndexBound to;
  With with = With::Constant;
  std::uint32_t other = model::kNone;
  /// A `model::Op::Integer`, which keeps the code's spelling.
  model::Expr constant;

  bool withSequence() const { return with >= With::Same; }
  bool isSingle() const { return from.column == to.column; }
};

/// Depends on the description alone. Profiles store facts in the order of its candidates, so a
/// change here is a change of their format.
struct SequencePlan {
  explicit SequencePlan(const model::Point& point);

  /// Those over whole sequences come first.
  std::vector<SequenceCandidate> candidates;
  /// Whether there were more than `kMaxSequenceCandidates`.
  bool capped = false;
  /// A loop's truth-valued variables. Rows are told apart by case, whose bit `i` is flag `i`.
  std::vector<model::ColumnId> flags;
};

bool coversWhole(const model::Point& point, const SequenceCandidate& candidate);

} // namespace tacit::summary
