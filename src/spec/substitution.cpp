#include "spec/substitution.h"

#include <algorithm>

namespace tacit::spec {
namespace {

/// The quantifier's variable is not replaced, and gives way to a new name that it would capture.
model::Expr underQuantifier(const Substitution& outside, const model::Expr& expr) {
  model::Expr variable = expr[0];
  const auto isTaken = [&](const auto& part) {
    return part.first != part.second && part.second.contains(variable);
  };
  while (std::ranges::any_of(outside.parts, isTaken) ||
         (variable != expr[0] && expr[3].contains(variable)))
    variable = model::name(variable.text() + '_');
  Substitution inside = outside;
  inside.parts.insert_or_assign(expr[0], variable);
  return expr.withOperands({variable, outside(expr[1]), outside(expr[2]), inside(expr[3])});
}

} // namespace

model::Expr Substitution::operator()(const model::Expr& expr) const {
  if (const auto found = parts.find(expr); found != parts.end()) return found->second;
  if (model::isQuantifier(expr)) return underQuantifier(*this, expr);
  const model::Expr result = model::mapOperands(expr, std::cref(*this));
  const auto field = expr.is(model::Op::Member) ? fields.find(expr.text()) : fields.end();
  return field == fields.end() ? result : model::member(result[0], field->second);
}

Line Substitution::operator()(Line line) const {
  if (line.when) line.when = (*this)(*line.when);
  line.holds = (*this)(line.holds);
  return line;
}

} // namespace tacit::spec
