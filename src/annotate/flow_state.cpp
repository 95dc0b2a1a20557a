#include "annotate/flow_state.h"

#include "annotate/intervals.h"

namespace tacit::annotate {

using model::Expr;
using model::Op;

namespace {

Expr eitherOf(const Expr& a, const Expr& b) {
  if (a == b) return a;
  if (!isRange(a) && !isRange(b)) return {};
  const auto end = [](const Expr& one, const Expr& other, bool isHigh) {
    const std::optional<Int> gap = gapBetween(one, other);
    return !gap ? openEnd() : (*gap > 0) == isHigh ? one : other;
  };
  return range(end(lowOf(a), lowOf(b), false), end(highOf(a), highOf(b), true));
}

} // namespace

void FlowState::join(FlowState other, std::size_t depth) {
  if (!isReached) std::swap(*this, other);
  // A `break` or `goto` may bring these to later code.
  written.merge(other.written);
  if (!other.isReached) return;
  for (std::size_t slot = 0; slot < values.size(); ++slot)
    values[slot] = eitherOf(values[slot], other.values[slot]);
  const bool losesNoPath = path.size() == depth + 1 && other.path.size() == depth + 1;
  path.resize(depth);
  if (!losesNoPath) path.emplace_back();
}

void FlowState::widen(const Listing& listing, const Code& code) {
  const Expr zero = model::integer(0);
  for (const auto& [slot, drift] : driftsIn(listing, code)) {
    const Expr distance = drift == Drift::Up ? range(zero, openEnd()) : range(openEnd(), zero);
    Expr& value = values[slot];
    if (drift == Drift::Any)
      value = {};
    else if (isPointerLike(listing.locals[slot].type))
      value = movedBy(value, distance);
    else
      value = combined(Op::Add, value, distance);
  }
}

void FlowState::narrow(const Code& local, Op op, const Expr& bound) {
  if (local.is(Code::Kind::Conversion) && local.type->size >= local.parts[0].type->size)
    return narrow(local.parts[0], op, bound);
  if (!local.is(Code::Kind::Local)) return;
  Expr& value = values[static_cast<std::size_t>(local.value)];
  const bool isPointer = isPointerLike(local.type);
  const Expr now = isPointer ? displacementOf(value) : value;
  const Expr limit = isPointer ? displacementOf(bound) : bound;
  if (!isRange(now) || (isPointer && baseOf(value) != baseOf(bound))) return;

  const Expr gap = model::integer(op == Op::Lt || op == Op::Gt ? 1 : 0);
  Expr narrowed;
  if ((op == Op::Lt || op == Op::Le) && isOpenEnd(now[1]))
    narrowed = range(now[0], highOf(combined(Op::Sub, limit, gap)));
  else if ((op == Op::Gt || op == Op::Ge) && isOpenEnd(now[0]))
    narrowed = range(lowOf(combined(Op::Add, limit, gap)), now[1]);
  else
    return;
  value = isPointer ? movedBy(baseOf(value), narrowed) : narrowed;
}

void FlowState::assume(const Listing& listing, const Expr& comparison) {
  for (const std::size_t side : {0, 1}) {
    if (!comparison[side].is(Op::Slot)) continue;
    const auto slot = static_cast<std::size_t>(comparison[side].value());
    if (values[slot].is(Op::Unknown)) values[slot] = range({}, {});
    const Code local{.kind = Code::Kind::Local, .type = listing.locals[slot].type, .value = slot};
    const Expr bound = passed(comparison[1 - side], values);
    const Op op = side == 0 ? comparison.op() : model::mirroredComparison(comparison.op());
    narrow(local, op == Op::Eq ? Op::Le : op, bound);
    narrow(local, op == Op::Eq ? Op::Ge : op, bound);
  }
}

Expr FlowState::contentOf(const Expr& place) const {
  const auto overlaps = [&](const Expr& other) { return mayOverlap(place, other); };
  return !isExact(place) || std::ranges::any_of(written, overlaps) ? Expr() : place;
}

Expr FlowState::passed(const Expr& expr, std::span<const Expr> arguments, bool isPlace) const {
  const auto part = [&](std::size_t i) { return passed(expr[i], arguments); };
  const auto loaded = [&](const Expr& place) { return isPlace ? place : contentOf(place); };
  if (expr.is(Op::Slot))
    return expr.value() < std::ssize(arguments) ? arguments[expr.value()] : Expr();
  if (isOpenEnd(expr)) return expr;
  if (isDecayed(expr)) return decayed(passed(expr[0], arguments, true), expr[1].value());
  if (isRange(expr))
    return range(isOpenEnd(expr[0]) ? expr[0] : lowOf(part(0)),
                 isOpenEnd(expr[1]) ? expr[1] : highOf(part(1)));
  switch (expr.op()) {
  case Op::Name: return loaded(expr);
  case Op::Member: return loaded(model::member(passed(expr[0], arguments, true), expr.text()));
  case Op::Deref: return loaded(placeAt(part(0)));
  case Op::Index: return loaded(placeAt(movedBy(part(0), part(1))));
  case Op::AddressOf: return addressOfPlace(passed(expr[0], arguments, true));
  default: break;
  }
  if (expr.op() >= Op::Add && expr.op() <= Op::BitXor) return combined(expr.op(), part(0), part(1));
  const Expr whole =
      model::mapOperands(expr, [&](const Expr& each) { return passed(each, arguments); });
  return isExact(whole) ? whole : Expr();
}

} // namespace tacit::annotate
