#pragma once

#include "logic/solver.h"
#include "model/expr.h"

namespace tacit::logic {

/// Rewrites the top of `expr`, whose operands are simplified, to an equal and plainer form:
/// constants folded, sums collected, `*(p + i)` as `p[i]`, casts inside a narrower cast dropped.
model::Expr simplifyTop(const model::Expr& expr, const TypeOf& types);

model::Expr simplify(const model::Expr& expr, const TypeOf& types);

/// `expr` with every cast between integers removed.
model::Expr withoutWrapping(const model::Expr& expr, const TypeOf& types);

/// The type that `expr` wraps to, if it is a cast from an integer to an integer.
std::optional<model::Type> wrappingType(const model::Expr& expr, const TypeOf& types);

} // namespace tacit::logic
