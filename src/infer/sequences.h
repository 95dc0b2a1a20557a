// Claims about the elements of arrays, strings, containers and lists.
#pragma once

#include "model/contract.h"
#include "summary/point_summary.h"

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace tacit::infer {

struct SequenceClaim {
  /// `Invariant` at a loop; at a function `Requires` if it speaks only of the entry, else
  /// `Ensures`.
  model::Role role = model::Role::Invariant;
  /// A loop's flag, such as `found` or `!found`.
  std::optional<model::Expr> when;
  /// Spelled for its role.
  model::Expr holds;
  /// At a function, the same as an `ensures` would spell it.
  model::Expr ensured;
  /// The rows on which it was checked and not vacuous.
  std::uint64_t samples = 0;
  bool confident = false;
  /// Whether it says only that nothing changed, or speaks only of what a loop leaves unchanged.
  bool idle = false;
  /// The fixed columns that it mentions, lengths included.
  std::vector<model::ColumnId> columns;
};

/// The strongest claims that hold on all of `groups`, which belong to `summary`.
std::vector<SequenceClaim> inferSequences(const summary::PointSummary& summary,
                                          std::span<const summary::Group* const> groups);

/// Says which sequences went unchecked on some rows, and why.
std::vector<std::string> sequenceNotes(const summary::PointSummary& summary);

} // namespace tacit::infer
