#pragma once

#include "logic/formula.h"
#include "logic/solver.h"

#include <unordered_map>

namespace tacit::logic {

/// Whether its value is recorded, not computed: a name, a place, a length, or `old` of one.
bool isVariable(const model::Expr& expr);

/// Turns the expressions of one point into formulas that agree on their variables.
class Translator {
public:
  Translator(z3::context& context, TypeOf types) : context_(context), types_(std::move(types)) {}

  Formula formula(const model::Expr& expr);
  Symbolic variable(const model::Expr& expr);
  /// What the quantifier says of the one position `index`.
  Formula instance(const Quantified& quantified, const z3::expr& index);
  z3::expr freshConstant(const z3::sort& sort);

  std::optional<model::Type> typeOf(const model::Expr& variable) const;

private:
  Symbolic term(const model::Expr& expr);
  z3::expr truth(const model::Expr& expr);
  z3::expr number(const model::Expr& expr);
  Symbolic asFloat(const Symbolic& term);
  Symbolic floatLiteral(double value);

  Symbolic place(const model::Expr& expr);
  model::Expr withoutIndices(const model::Expr& expr, std::vector<z3::expr>& indices);
  z3::expr contents(const model::Expr& string);
  Symbolic called(const model::Expr& expr);
  Symbolic converted(const model::Expr& expr);
  Symbolic chosen(const z3::expr& condition, const Symbolic& ifTrue, const Symbolic& ifFalse);
  z3::expr compared(model::Op op, const Symbolic& left, const Symbolic& right);
  Symbolic arithmetic(model::Op op, const Symbolic& left, const Symbolic& right);
  Symbolic pointerArithmetic(model::Op op, const Symbolic& left, const Symbolic& right);
  model::Expr aged(model::Expr expr) const;
  std::size_t idOf(const model::Expr& expr);

  z3::context& context_;
  TypeOf types_;
  std::unordered_map<model::Expr, std::size_t> ids_;
  /// The values of the variables of the quantifiers that were instantiated.
  std::unordered_map<model::Expr, z3::expr> bound_;
  std::size_t freshCount_ = 0;

  /// Of the translation under way.
  Background background_;
  unsigned age_ = 0;
};

} // namespace tacit::logic
