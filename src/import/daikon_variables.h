// The variables of a method's entry and exits, as one list.
#pragma once

#include "import/daikon_declaration.h"
#include "model/point.h"

#include <span>
#include <vector>

namespace tacit::import {

struct MergedVariable {
  const Variable* declared = nullptr;
  /// For a sequence, its object.
  model::Expr expr;
  /// Its index in each declaration, or `kNone`.
  std::vector<std::uint32_t> positions;
  /// Of a scalar, or of a sequence's elements.
  model::Type type;
  model::Comparability comparability = model::kComparableWithAll;
  model::Comparability indexComparability = model::kComparableWithAll;
  /// The parameter through which it is reached, or `kNone`.
  std::uint32_t parameter = model::kNone;
  /// For `a[..].f`, the array `a[..]`, or `kNone`.
  std::uint32_t array = model::kNone;
};

struct MergedVariables {
  std::vector<MergedVariable> recorded;
  /// How many of the most deeply nested were left out.
  std::size_t omitted = 0;
};

/// A null declaration has no variables. The result points into the declarations.
MergedVariables mergeVariables(std::span<const Declaration* const> declarations);

} // namespace tacit::import
