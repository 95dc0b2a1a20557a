// What makes an expression or a description well formed.
#pragma once

#include "model/point.h"

namespace tacit::model {

/// For every operator but `Call`.
std::size_t operandCount(Op op);

/// False for a call of one of the language's functions with the wrong number or kind of arguments.
bool hasRightArguments(const Expr& call);

/// Throws `Error` unless every id and bit is in range and successors come after their block.
void validate(const Point& point);

} // namespace tacit::model
