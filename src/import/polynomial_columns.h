#pragma once

#include "model/point.h"

#include <vector>

namespace tacit::import {

/// A trace does not say which values are pure arithmetic. This gives all its plain integers if
/// they are few, as at a numeric routine or a loop's head, and otherwise none.
std::vector<model::ColumnId> polynomialColumnsOf(const model::Point& point);

} // namespace tacit::import
