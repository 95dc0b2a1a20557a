// Which samples count toward the invariant of a class.
#pragma once

#include "import/daikon_declaration.h"
#include "model/point.h"

#include <functional>

namespace tacit::import {

/// Says whether a point of that name is declared.
using IsDeclared = std::function<bool(const std::string&)>;

/// `columns` are those of the method's point.
std::vector<model::TypeView> typeViews(const Method& method, std::span<const model::Column> columns,
                                       const IsDeclared& isDeclared);

} // namespace tacit::import
