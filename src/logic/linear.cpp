#include "logic/linear.h"

#include <algorithm>

namespace tacit::logic {
namespace {

using model::Expr;
using model::Op;

Linear singleFactor(const Expr& expr) { return {.terms = {{expr, 1}}}; }

Linear scaledOrOpaque(const Expr& whole, const Linear& sum, Int scale) {
  Linear scaled;
  return scaled.add(sum, scale) ? scaled : singleFactor(whole);
}

/// Rewrites `p + i - q` as `(p - q) + i`, which stays well typed when it is scaled.
void joinPointers(Linear& sum, const TypeOf& types) {
  const auto withSign = [&](Int sign) {
    return std::ranges::find_if(sum.terms, [&](const Term& term) {
      return term.coefficient == sign && sortOf(term.factor, types) == Sort::Pointer;
    });
  };
  const auto from = withSign(-1);
  const auto to = withSign(1);
  if (from == sum.terms.end() || to == sum.terms.end()) return;
  to->factor = binary(Op::Sub, to->factor, from->factor);
  sum.terms.erase(from);
}

/// Rewrites `p + (q - p)` as `q`.
void closeDistances(Linear& sum) {
  for (Term& distance : sum.terms) {
    if (!distance.factor.is(Op::Sub) || distance.coefficient != 1) continue;
    const auto from = std::ranges::find(sum.terms, distance.factor[1], &Term::factor);
    if (from == sum.terms.end() || from->coefficient != 1) continue;
    distance.factor = Expr(distance.factor[0]);
    sum.terms.erase(from);
    return;
  }
}

Expr multipleOf(const Expr& factor, Int coefficient) {
  if (coefficient == 1) return factor;
  if (coefficient == -1) return unary(Op::Negate, factor);
  return binary(Op::Mul, model::integer(coefficient), factor);
}

} // namespace

Sort sortOf(const Expr& expr, const TypeOf& types) {
  switch (expr.op()) {
  case Op::Float: return Sort::Float;
  case Op::Null:
  case Op::String:
  case Op::AddressOf: return Sort::Pointer;
  case Op::Cast:
    if (expr.text().ends_with('*')) return Sort::Pointer;
    return expr.text() == "float" || expr.text() == "double" ? Sort::Float : Sort::Integer;
  case Op::Negate: return sortOf(expr[0], types);
  case Op::Conditional: return sortOf(expr[1], types);
  case Op::Add:
  case Op::Sub:
  case Op::Mul:
  case Op::Div: {
    const Sort left = sortOf(expr[0], types);
    const Sort right = sortOf(expr[1], types);
    return left == Sort::Pointer && right == Sort::Pointer ? Sort::Integer : std::max(left, right);
  }
  case Op::Name:
  case Op::Internal:
  case Op::Deref:
  case Op::Member:
  case Op::Index:
  case Op::Call:
    if (const auto type = types(expr))
      return type->isPointer() ? Sort::Pointer : type->isFloat() ? Sort::Float : Sort::Integer;
    if (expr.isCall("min") || expr.isCall("max")) return sortOf(expr[0], types);
    return expr.is(Op::Call) || expr.is(Op::Internal) ? Sort::Integer : Sort::Pointer;
  default: return Sort::Integer;
  }
}

bool Linear::add(const Linear& other, Int scale) {
  const auto accumulate = [scale](Int& total, Int value) {
    Int product = 0;
    return !__builtin_mul_overflow(value, scale, &product) &&
           !__builtin_add_overflow(total, product, &total) && total != kIntMin;
  };
  for (const Term& term : other.terms) {
    auto own = std::ranges::find(terms, term.factor, &Term::factor);
    if (own == terms.end()) own = terms.insert(own, {term.factor, 0});
    if (!accumulate(own->coefficient, term.coefficient)) return false;
    if (own->coefficient == 0) terms.erase(own);
  }
  if (other.constant != 0 || !other.spelling.empty())
    spelling = constant == 0 && magnitude(scale) == 1 ? other.spelling : "";
  return accumulate(constant, other.constant);
}

Linear differenceOf(const Expr& left, const Expr& right, const TypeOf& types) {
  Linear sum = linearOf(left, types);
  if (sum.add(linearOf(right, types), -1)) return sum;
  return singleFactor(binary(Op::Sub, left, right));
}

Linear linearOf(const Expr& expr, const TypeOf& types) {
  if (expr.is(Op::Integer) && expr.value() != kIntMin)
    return {.constant = expr.value(), .spelling = expr.value() >= 0 ? expr.text() : ""};
  if (expr.is(Op::Null)) return {};
  const bool arithmetic =
      expr.is(Op::Add) || expr.is(Op::Sub) || expr.is(Op::Mul) || expr.is(Op::Negate);
  if (!arithmetic || sortOf(expr, types) == Sort::Float) return singleFactor(expr);

  Linear left = linearOf(expr[0], types);
  if (expr.is(Op::Negate)) return scaledOrOpaque(expr, left, -1);
  const Linear right = linearOf(expr[1], types);
  if (expr.is(Op::Mul)) {
    if (left.terms.empty()) return scaledOrOpaque(expr, right, left.constant);
    return right.terms.empty() ? scaledOrOpaque(expr, left, right.constant) : singleFactor(expr);
  }
  if (!left.add(right, expr.is(Op::Add) ? 1 : -1)) return singleFactor(expr);
  if (expr.is(Op::Sub)) joinPointers(left, types);
  closeDistances(left);
  return left;
}

Expr toExpr(const Linear& sum, const TypeOf& types) {
  std::vector<Term> terms = sum.terms;
  const auto leading = std::ranges::min_element(terms, {}, [&](const Term& term) {
    if (term.coefficient < 0) return 2;
    return sortOf(term.factor, types) == Sort::Pointer ? 0 : 1;
  });
  if (leading == terms.end())
    return model::integer(sum.constant, sum.constant >= 0 ? sum.spelling : "");
  std::rotate(terms.begin(), leading, leading + 1);

  const Expr constant = model::integer(magnitude(sum.constant), sum.spelling);
  const bool constantLeads = terms.front().coefficient < 0 && sum.constant > 0;
  Expr result = constantLeads ? constant : multipleOf(terms[0].factor, terms[0].coefficient);
  for (const Term& term : std::span(terms).subspan(constantLeads ? 0 : 1)) {
    result = binary(term.coefficient > 0 ? Op::Add : Op::Sub, result,
                    multipleOf(term.factor, magnitude(term.coefficient)));
  }
  if (constantLeads || sum.constant == 0) return result;
  return binary(sum.constant > 0 ? Op::Add : Op::Sub, result, constant);
}

} // namespace tacit::logic
