// Values that are known only in part, as expressions.
//
// An integer is an expression, a `range` of two, or `Unknown`. A pointer is a base, or the sum of a
// base and such an integer. A place may have a range as a subscript.
#pragma once

#include "model/expr.h"

#include <optional>

namespace tacit::annotate {

/// Both ends are included, and either may be open.
model::Expr range(model::Expr low, model::Expr high);
/// An end of which nothing is known, except perhaps the limit of its type.
model::Expr openEnd(std::optional<Int> limit = {});
bool isRange(const model::Expr& expr);
bool isOpenEnd(const model::Expr& expr);
/// Whether it stands for one value that it states.
bool isExact(const model::Expr& expr);
bool hasOpenEnd(const model::Expr& expr);

model::Expr lowOf(const model::Expr& integer);
model::Expr highOf(const model::Expr& integer);

/// A binary operator on integers.
model::Expr combined(model::Op op, const model::Expr& left, const model::Expr& right);
/// `a - b`, if it is a constant.
std::optional<Int> gapBetween(const model::Expr& a, const model::Expr& b);

/// The address of an array's first element. `count` is zero if it is not known.
model::Expr decayed(const model::Expr& array, Int count);
bool isDecayed(const model::Expr& pointer);
model::Expr baseOf(const model::Expr& pointer);
model::Expr displacementOf(const model::Expr& pointer);
model::Expr movedBy(const model::Expr& pointer, const model::Expr& offset);
model::Expr placeAt(const model::Expr& pointer);
model::Expr addressOfPlace(const model::Expr& place);

/// What is left of a place without its fields and the subscripts of its arrays: a variable, or
/// what a pointer leads to.
model::Expr objectOf(const model::Expr& place);
/// One place that covers both, if they differ only in subscripts whose order is plain.
std::optional<model::Expr> covering(const model::Expr& a, const model::Expr& b);
/// Whether they may share a byte, given that differently named objects do not.
bool mayOverlap(const model::Expr& a, const model::Expr& b);

} // namespace tacit::annotate
