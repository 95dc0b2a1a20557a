// Chooses the relations that a group starts out with.
#pragma once

#include "summary/point_summary.h"

namespace tacit::summary {

/// The columns of a group's rows, or nothing if the key names a path that does not exist.
std::optional<std::vector<model::ColumnId>> columnsOf(const model::Point& point, const Group& group,
                                                      std::uint32_t keptBits);

/// The facts of no rows, with every pair and extremum that is worth tracking. The choice depends
/// only on the point and the key, and a prefix of the columns has a prefix of the pairs.
Facts candidateFacts(const model::Point& point, const Group& group,
                     std::span<const model::ColumnId> columns);

} // namespace tacit::summary
