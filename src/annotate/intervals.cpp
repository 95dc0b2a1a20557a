#include "annotate/intervals.h"

#include "logic/simplify.h"

#include <algorithm>

namespace tacit::annotate {

using model::Expr;
using model::Op;

namespace {

/// A value that grows with each statement is of no use in a contract.
constexpr std::uint32_t kLargestValue = 48;

Expr plainest(const Expr& expr) {
  if (expr.size() > kLargestValue) return {};
  return logic::simplifyTop(expr, [](const Expr&) { return model::Type(); });
}

bool hasCall(const Expr& expr, std::string_view function) {
  return expr.isCall(function) ||
         (expr.contains(Op::Call) && std::ranges::any_of(expr.operands(), [&](const Expr& operand) {
            return hasCall(operand, function);
          }));
}

Expr combinedEnds(Op op, const Expr& left, const Expr& right) {
  if (isOpenEnd(left) || isOpenEnd(right)) return openEnd();
  return plainest(model::binary(op, left, right));
}

/// Without its subscripts, so that `a[i]`, `a[0]` and `*a` are alike.
Expr shapeOf(const Expr& place) {
  if (place.is(Op::Index)) return model::unary(Op::Deref, shapeOf(place[0]));
  return model::mapOperands(place, shapeOf);
}

/// The struct or array that a place is directly in.
std::optional<Expr> ownerOf(const Expr& place) {
  if (place.is(Op::Member)) return place[0];
  if ((place.is(Op::Index) || place.is(Op::Deref)) && isDecayed(place[0])) return place[0][0];
  return std::nullopt;
}

bool isWithin(const Expr& inner, const Expr& outer) {
  const std::optional<Expr> owner = ownerOf(inner);
  return inner == outer || (owner && isWithin(*owner, outer));
}

std::optional<Expr> outerEnd(const Expr& a, const Expr& b, bool isHigh) {
  if (isOpenEnd(a) || isOpenEnd(b)) {
    if (!isOpenEnd(a) || !isOpenEnd(b)) return isOpenEnd(a) ? a : b;
    return a == b ? a : openEnd();
  }
  const std::optional<Int> gap = gapBetween(a, b);
  if (!gap) return std::nullopt;
  return (*gap > 0) == isHigh ? a : b;
}

} // namespace

Expr range(Expr low, Expr high) {
  if (low.is(Op::Unknown)) low = openEnd();
  if (high.is(Op::Unknown)) high = openEnd();
  return model::call("..", {std::move(low), std::move(high)});
}

Expr openEnd(std::optional<Int> limit) {
  return limit ? model::call("open", {model::integer(*limit)}) : model::call("open", {});
}

bool isRange(const Expr& expr) { return expr.isCall(".."); }
bool isOpenEnd(const Expr& expr) { return expr.isCall("open"); }
bool isExact(const Expr& expr) { return !expr.contains(Op::Unknown) && !hasCall(expr, ".."); }
bool hasOpenEnd(const Expr& expr) { return hasCall(expr, "open"); }

Expr lowOf(const Expr& integer) {
  if (isRange(integer)) return integer[0];
  return isExact(integer) ? integer : openEnd();
}

Expr highOf(const Expr& integer) { return isRange(integer) ? integer[1] : lowOf(integer); }

Expr combined(Op op, const Expr& left, const Expr& right) {
  if (isExact(left) && isExact(right)) return plainest(model::binary(op, left, right));
  const bool byPositive = right.is(Op::Integer) && right.value() > 0;
  if (op == Op::Add || (byPositive && (op == Op::Mul || op == Op::Div)))
    return range(combinedEnds(op, lowOf(left), lowOf(right)),
                 combinedEnds(op, highOf(left), highOf(right)));
  if (op == Op::Sub)
    return range(combinedEnds(op, lowOf(left), highOf(right)),
                 combinedEnds(op, highOf(left), lowOf(right)));
  if (op == Op::Mul && left.is(Op::Integer)) return combined(op, right, left);
  return op == Op::BitAnd && byPositive ? range(model::integer(0), right) : Expr();
}

std::optional<Int> gapBetween(const Expr& a, const Expr& b) {
  if (!isExact(a) || !isExact(b)) return std::nullopt;
  const Expr gap = combinedEnds(Op::Sub, a, b);
  return gap.is(Op::Integer) ? std::optional(gap.value()) : std::nullopt;
}

Expr decayed(const Expr& array, Int count) {
  return array.is(Op::Unknown) ? array : model::call("decay", {array, model::integer(count)});
}

bool isDecayed(const Expr& pointer) { return pointer.isCall("decay"); }
Expr baseOf(const Expr& pointer) { return pointer.is(Op::Add) ? pointer[0] : pointer; }
Expr displacementOf(const Expr& pointer) {
  return pointer.is(Op::Add) ? pointer[1] : model::integer(0);
}

Expr movedBy(const Expr& pointer, const Expr& offset) {
  if (pointer.is(Op::Unknown) || isRange(pointer)) return {};
  const Expr sum = pointer.is(Op::Add) ? combined(Op::Add, pointer[1], offset) : offset;
  if (sum == model::integer(0)) return baseOf(pointer);
  return model::binary(Op::Add, baseOf(pointer),
                       isExact(sum) ? sum : range(lowOf(sum), highOf(sum)));
}

Expr placeAt(const Expr& pointer) {
  const Expr base = baseOf(pointer);
  if (base.is(Op::Unknown) || base.is(Op::Integer) || isRange(base)) return {};
  if (base.is(Op::AddressOf)) return base[0];
  Expr offset = displacementOf(pointer);
  if (!isDecayed(base))
    return pointer.is(Op::Add) ? model::binary(Op::Index, base, offset)
                               : model::unary(Op::Deref, base);
  // An array of one element at the end of a struct is often longer.
  if (const Int count = base[1].value(); isRange(offset) && count > 1)
    offset = range(isOpenEnd(offset[0]) ? model::integer(0) : offset[0],
                   isOpenEnd(offset[1]) ? model::integer(count - 1) : offset[1]);
  return model::binary(Op::Index, base, offset);
}

Expr addressOfPlace(const Expr& place) {
  if (place.is(Op::Unknown)) return place;
  if (place.is(Op::Deref)) return place[0];
  return place.is(Op::Index) ? movedBy(place[0], place[1]) : model::unary(Op::AddressOf, place);
}

Expr objectOf(const Expr& place) {
  const std::optional<Expr> owner = ownerOf(place);
  return owner ? objectOf(*owner) : place;
}

std::optional<Expr> covering(const Expr& a, const Expr& b) {
  if (isWithin(b, a)) return a;
  if (isWithin(a, b)) return b;
  if (a.is(Op::Member) && b.is(Op::Member) && a.text() == b.text()) {
    const std::optional<Expr> owner = covering(a[0], b[0]);
    return owner ? std::optional(a.withOperands({*owner})) : std::nullopt;
  }
  const auto isElement = [](const Expr& place) {
    return place.is(Op::Index) || place.is(Op::Deref);
  };
  if (!isElement(a) || !isElement(b) || a[0] != b[0]) return std::nullopt;
  const Expr first = displacementOf(addressOfPlace(a));
  const Expr second = displacementOf(addressOfPlace(b));
  const std::optional<Expr> low = outerEnd(lowOf(first), lowOf(second), false);
  const std::optional<Expr> high = outerEnd(highOf(first), highOf(second), true);
  // Two single elements may have others between them.
  if (!low || !high || (!isRange(first) && !isRange(second))) return std::nullopt;
  return model::binary(Op::Index, a[0], range(*low, *high));
}

bool mayOverlap(const Expr& a, const Expr& b) {
  // Two nodes of a list may be one.
  if (a.is(Op::Member) && b.is(Op::Member) && a.text() == b.text() &&
      (a[0].contains(Op::Member) || b[0].contains(Op::Member)))
    return true;
  return isWithin(shapeOf(a), shapeOf(b)) || isWithin(shapeOf(b), shapeOf(a));
}

} // namespace tacit::annotate
