#pragma once

#include "model/contract.h"
#include "summary/point_summary.h"

#include <optional>
#include <span>
#include <vector>

namespace tacit::infer {

/// What some groups of a point say of its fixed columns, on the rows where those are present.
class FixedFacts {
public:
  struct Interval {
    Int min = kIntMax;
    Int max = kIntMin;

    bool empty() const { return min > max; }
  };

  FixedFacts(const model::Point& point, std::span<const summary::Group* const> groups);

  /// Of a float's `orderedFloat`s.
  Interval range(model::ColumnId id) const;
  /// Saturates just above `summary::kMaxValues`.
  std::size_t distinctValues(model::ColumnId id) const;
  /// Bounds `a - b`, where `kNone` stands for zero. Of floats only the sign is right.
  Interval difference(model::ColumnId a, model::ColumnId b) const;
  bool alwaysEqual(model::ColumnId a, model::ColumnId b) const;

  /// Whether the loop updates the column, or the function yields or changes it.
  bool changes(model::ColumnId id) const;
  /// Whether `meaning` at `time` needs `old` around it in a claim of that role.
  bool needsOld(const model::Expr& meaning, model::Column::Time time, model::Role role) const;
  bool needsOld(const model::Sequence& sequence, model::Role role) const;
  model::Expr spelled(model::ColumnId id, model::Role role) const;

private:
  bool present(const summary::Group& group, model::ColumnId id) const;

  const model::Point& point_;
  std::vector<const summary::Group*> groups_;
};

/// The lengths that a loop changes though they have no exit column: measuring a string or a list
/// once in each iteration is dear enough.
std::vector<model::ColumnId> rereadLengths(const model::Point& loop);

std::vector<const summary::Group*> allGroupsOf(const summary::PointSummary& summary);

} // namespace tacit::infer
