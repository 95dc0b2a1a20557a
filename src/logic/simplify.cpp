#include "logic/simplify.h"

#include "logic/linear.h"
#include "model/evaluate.h"

#include <algorithm>

namespace tacit::logic {
namespace {

using model::Expr;
using model::Op;

bool isNumber(const Expr& expr) { return expr.is(Op::Integer) || expr.is(Op::Float); }
bool isInteger(const Expr& expr, Int value) {
  return expr.is(Op::Integer) && expr.value() == value;
}

std::optional<Expr> foldConstants(const Expr& expr) {
  if (expr.operands().empty() || expr.is(Op::Call) || expr.text().ends_with('*') ||
      !std::ranges::all_of(expr.operands(), isNumber))
    return std::nullopt;
  const auto value = model::evaluate(expr, [](const Expr&) { return std::nullopt; });
  if (!value) return std::nullopt;
  if (const auto* real = std::get_if<double>(&*value)) return model::real(*real);
  const auto* number = std::get_if<Int>(&*value);
  if (number == nullptr) return std::nullopt;
  return expr.is(Op::Cast) && isInteger(expr[0], *number) ? expr[0] : model::integer(*number);
}

/// The element `offset` places after the one that `pointer` points to.
Expr elementAt(const Expr& pointer, const Expr& offset, const TypeOf& types) {
  const auto plus = [&](Op op, const Expr& other) {
    return simplifyTop(op == Op::Add ? binary(op, other, offset) : binary(op, offset, other),
                       types);
  };
  const bool isSum = pointer.is(Op::Add) || pointer.is(Op::Sub);
  if (isSum && sortOf(pointer[0], types) == Sort::Pointer)
    return elementAt(pointer[0], plus(pointer.op(), pointer[1]), types);
  if (pointer.is(Op::AddressOf) && pointer[0].is(Op::Index))
    return elementAt(pointer[0][0], plus(Op::Add, pointer[0][1]), types);
  if (!isInteger(offset, 0)) return binary(Op::Index, pointer, offset);
  if (pointer.is(Op::AddressOf)) return pointer[0];
  // One spelling for `*p` and `p[0]`, or they would be two places. Arrays keep the index.
  const bool isArray = !pointer.is(Op::Cast) && !types(pointer);
  return isArray ? binary(Op::Index, pointer, model::integer(0)) : unary(Op::Deref, pointer);
}

/// Sums and products modulo 2^bits need no wrapping to that width or more on the way.
Expr withoutWiderCasts(const Expr& expr, unsigned bits, const TypeOf& types) {
  if (const auto inner = wrappingType(expr, types); inner && inner->bits >= bits)
    return withoutWiderCasts(expr[0], bits, types);
  if (!expr.is(Op::Add) && !expr.is(Op::Sub) && !expr.is(Op::Mul) && !expr.is(Op::Negate))
    return expr;
  return simplifyTop(
      mapOperands(expr, [&](const Expr& part) { return withoutWiderCasts(part, bits, types); }),
      types);
}

/// A string, or the address of a field of a variable. A whole variable may be a weak symbol.
bool isNeverNull(const Expr& pointer) {
  if (pointer.is(Op::Cast) && pointer.text().ends_with('*')) return isNeverNull(pointer[0]);
  if (!pointer.is(Op::AddressOf)) return pointer.is(Op::String);
  return pointer[0].is(Op::Member) && !pointer.contains(Op::Deref) && !pointer.contains(Op::Index);
}

Expr simplifyCast(const Expr& expr, const TypeOf& types) {
  const Expr& operand = expr[0];
  if (expr.text().ends_with('*')) {
    if (operand.is(Op::Null)) return operand;
    const bool recast = operand.is(Op::Cast) && sortOf(operand[0], types) == Sort::Pointer &&
                        operand.text().ends_with('*');
    return recast ? model::cast(expr.text(), operand[0]) : expr;
  }
  const auto target = wrappingType(expr, types);
  if (!target) return expr;
  Expr inner = withoutWiderCasts(operand, target->bits, types);
  const auto own = inner.is(Op::Cast) ? wrappingType(inner, types) : types(inner);
  if (own && own->isIntegral() && own->lowest() >= target->lowest() &&
      own->highest() <= target->highest())
    return inner;
  const Expr result = model::cast(expr.text(), inner);
  return foldConstants(result).value_or(result);
}

} // namespace

std::optional<model::Type> wrappingType(const Expr& expr, const TypeOf& types) {
  if (!expr.is(Op::Cast) || sortOf(expr[0], types) != Sort::Integer) return std::nullopt;
  const auto type = model::integerTypeNamed(expr.text());
  return type && type->kind != model::Type::Kind::Bool ? type : std::nullopt;
}

Expr simplifyTop(const Expr& expr, const TypeOf& types) {
  if (const auto folded = foldConstants(expr)) return *folded;
  switch (expr.op()) {
  case Op::Deref: return elementAt(expr[0], model::integer(0), types);
  case Op::Index: return elementAt(expr[0], expr[1], types);
  case Op::AddressOf: return expr[0].is(Op::Deref) ? expr[0][0] : expr;
  case Op::Cast: return simplifyCast(expr, types);
  case Op::Eq:
  case Op::Ne:
    return expr[1].is(Op::Null) && isNeverNull(expr[0]) ? model::integer(expr.is(Op::Ne) ? 1 : 0)
                                                        : expr;
  case Op::Conditional: return expr[0].is(Op::Integer) ? expr[expr[0].value() != 0 ? 1 : 2] : expr;
  case Op::BitOr:
  case Op::BitXor:
    if (isInteger(expr[0], 0)) return expr[1];
    [[fallthrough]];
  case Op::Shl:
  case Op::Shr:
    if (expr[0].is(expr.op()) && (expr.is(Op::Shl) || expr.is(Op::Shr)) &&
        expr[1].is(Op::Integer) && expr[0][1].is(Op::Integer))
      return binary(expr.op(), expr[0][0], model::integer(expr[0][1].value() + expr[1].value()));
    return isInteger(expr[1], 0) ? expr[0] : expr;
  case Op::Add:
  case Op::Sub:
  case Op::Mul:
  case Op::Negate: return expr.contains(Op::Null) ? expr : toExpr(linearOf(expr, types), types);
  default: return expr;
  }
}

Expr simplify(const Expr& expr, const TypeOf& types) {
  if (expr.operands().empty() || types(expr)) return expr;
  return simplifyTop(mapOperands(expr, [&](const Expr& part) { return simplify(part, types); }),
                     types);
}

Expr withoutWrapping(const Expr& expr, const TypeOf& types) {
  if (!expr.contains(Op::Cast) || types(expr)) return expr;
  if (wrappingType(expr, types)) return withoutWrapping(expr[0], types);
  return simplifyTop(
      mapOperands(expr, [&](const Expr& part) { return withoutWrapping(part, types); }), types);
}

} // namespace tacit::logic
