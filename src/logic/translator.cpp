#include "logic/translator.h"

#include "model/arithmetic.h"
#include "model/validate.h"

#include <cmath>
#include <limits>
#include <utility>

namespace tacit::logic {
namespace {

using model::Expr;
using model::Op;

z3::expr asInteger(const Symbolic& term) {
  const z3::expr& value = term.value;
  return value.is_bool() ? z3::ite(value, value.ctx().int_val(1), value.ctx().int_val(0)) : value;
}

/// Exactly, for a finite double.
z3::expr rational(z3::context& context, double value) {
  constexpr int kDigits = std::numeric_limits<double>::digits;
  constexpr int kStep = 60;
  int exponent = 0;
  const double fraction = std::frexp(value, &exponent);
  z3::expr result = context.real_val(static_cast<std::int64_t>(std::ldexp(fraction, kDigits)));
  exponent -= kDigits;
  for (int left = std::abs(exponent); left > 0; left -= kStep) {
    const z3::expr factor = context.real_val(std::int64_t{1} << std::min(left, kStep));
    result = exponent > 0 ? result * factor : result / factor;
  }
  return result.simplify();
}

bool isComputedCall(const Expr& expr) {
  return model::hasRightArguments(expr) && (model::isQuantifier(expr) || expr.isCall("old") ||
                                            expr.isCall("min") || expr.isCall("max"));
}

} // namespace

bool isVariable(const Expr& expr) {
  if (expr.isCall("old")) return isVariable(expr[0]);
  if (expr.is(Op::Call)) return !isComputedCall(expr) && !expr.isCall("elements");
  return expr.op() >= Op::Name && expr.op() <= Op::Index;
}

Formula Translator::formula(const Expr& expr) {
  z3::expr result = truth(expr);
  return {result, std::exchange(background_, {})};
}

Symbolic Translator::variable(const Expr& expr) {
  Symbolic result = term(expr);
  background_ = {};
  return result;
}

Formula Translator::instance(const Quantified& quantified, const z3::expr& index) {
  // No name in a program starts with a zero byte.
  const Expr position = model::name('\0' + std::to_string(bound_.size()));
  bound_.emplace(position, index);
  age_ = quantified.age;
  Formula result = formula(model::instantiate(quantified.expr[3], quantified.expr[0], position));
  age_ = 0;
  return result;
}

z3::expr Translator::freshConstant(const z3::sort& sort) {
  return unknownFunction("fresh" + std::to_string(freshCount_++), {}, sort);
}

std::optional<model::Type> Translator::typeOf(const Expr& variable) const {
  std::optional<model::Type> type = types_ ? types_(variable) : std::nullopt;
  return type || !variable.isCall("old") ? type : typeOf(variable[0]);
}

Symbolic Translator::term(const Expr& expr) {
  switch (expr.op()) {
  case Op::Unknown: background_.exact = false; return {freshConstant(context_.int_sort())};
  case Op::Integer: return {numeral(context_, expr.value())};
  case Op::Float: return floatLiteral(expr.real());
  case Op::Null: return {.value = context_.int_val(0), .pointeeSize = 1};
  case Op::Not: return {!truth(expr[0])};
  case Op::And: return {truth(expr[0]) && truth(expr[1])};
  case Op::Or: return {truth(expr[0]) || truth(expr[1])};
  case Op::Conditional: return chosen(truth(expr[0]), term(expr[1]), term(expr[2]));
  case Op::Complement: return {-number(expr[0]) - 1};
  case Op::Negate: {
    const Symbolic operand = term(expr[0]);
    return {-asInteger(operand), operand.isNan};
  }
  case Op::Cast: return converted(expr);
  case Op::Call: return isComputedCall(expr) ? called(expr) : place(expr);
  default: break;
  }
  if (expr.op() < Op::Add) return place(expr);
  if (!model::isComparison(expr.op())) return arithmetic(expr.op(), term(expr[0]), term(expr[1]));
  if ((expr.is(Op::Eq) || expr.is(Op::Ne)) && (expr[0].is(Op::String) || expr[1].is(Op::String)))
    return {related(expr.op(), contents(expr[0]), contents(expr[1]))};
  return {compared(expr.op(), term(expr[0]), term(expr[1]))};
}

z3::expr Translator::truth(const Expr& expr) {
  const Symbolic value = term(expr);
  if (value.value.is_bool()) return value.value;
  return value.isNan ? *value.isNan || value.value != 0 : value.value != 0;
}

z3::expr Translator::number(const Expr& expr) {
  const Symbolic value = term(expr);
  if (!value.isNan) return asInteger(value);
  return unknownFunction("integerOf", {value.value, *value.isNan}, context_.int_sort());
}

Symbolic Translator::floatLiteral(double value) {
  background_.exact = false;
  if (std::isnan(value)) return {context_.real_val(0), context_.bool_val(true)};
  const double largest = std::copysign(std::numeric_limits<double>::max(), value);
  return {std::isinf(value) ? 2 * rational(context_, largest) : rational(context_, value),
          context_.bool_val(false)};
}

Symbolic Translator::asFloat(const Symbolic& term) {
  if (term.isNan) return term;
  background_.exact = false;
  const z3::expr value = asInteger(term);
  if (const std::optional<Int> constant = numeralValue(value))
    return floatLiteral(static_cast<double>(*constant));
  // Integers beyond this are rounded.
  const z3::expr limit = numeral(context_, Int{1} << std::numeric_limits<double>::digits);
  const z3::expr rounded = unknownFunction("doubleOf", {value}, context_.real_sort());
  background_.lemmas.push_back(z3::ite(
      value > limit, rounded >= z3::to_real(limit),
      z3::ite(value < -limit, rounded <= z3::to_real(-limit), rounded == z3::to_real(value))));
  return {rounded, context_.bool_val(false)};
}

Expr Translator::aged(Expr expr) const {
  for (unsigned i = 0; i < age_; ++i) expr = model::old(expr);
  return expr;
}

std::size_t Translator::idOf(const Expr& expr) {
  return ids_.try_emplace(expr, ids_.size()).first->second;
}

/// A place is a function of its subscripts, so that `i == j` gives `a[i] == a[j]`.
Expr Translator::withoutIndices(const Expr& expr, std::vector<z3::expr>& indices) {
  if (expr.is(Op::Index)) {
    const Expr base = withoutIndices(expr[0], indices);
    indices.push_back(number(expr[1]));
    return expr.withOperands({base, model::null()});
  }
  const bool encloses = expr.is(Op::Member) || expr.is(Op::Deref) || expr.is(Op::AddressOf) ||
                        expr.isCall("len") || expr.isCall("strlen");
  return encloses ? expr.withOperands({withoutIndices(expr[0], indices)}) : expr;
}

Symbolic Translator::place(const Expr& expr) {
  if (const auto bound = bound_.find(expr); bound != bound_.end()) return {bound->second};
  if (expr.contains(Op::Unknown)) return term({});
  const std::optional<model::Type> type = typeOf(aged(expr));
  std::vector<z3::expr> indices;
  const std::string name = 'v' + std::to_string(idOf(aged(withoutIndices(expr, indices))));
  background_.indices.insert(background_.indices.end(), indices.begin(), indices.end());
  if (type && type->isFloat()) {
    background_.exact = false;
    return {unknownFunction(name + "real", indices, context_.real_sort()),
            unknownFunction(name + "nan", indices, context_.bool_sort())};
  }
  const z3::expr value = unknownFunction(name, indices, context_.int_sort());
  background_.variables.push_back(value);
  if (expr.isCall("len") || expr.isCall("strlen")) background_.lemmas.push_back(value >= 0);
  if (!type) return {value};
  background_.lemmas.push_back(value >= numeral(context_, type->lowest()));
  if (type->bits < 128) background_.lemmas.push_back(value <= numeral(context_, type->highest()));
  if (type->isPointer()) return {.value = value, .pointeeSize = type->pointeeSize};
  return {value};
}

/// A number that two strings share only if they are equal.
z3::expr Translator::contents(const Expr& string) {
  if (!string.is(Op::String)) return number(model::call("elements", {string}));
  const std::string& bytes = string.text();
  return numeral(context_, idOf(model::stringLiteral(bytes.substr(0, bytes.find('\0')))));
}

Symbolic Translator::called(const Expr& expr) {
  if (expr.isCall("old")) {
    ++age_;
    Symbolic value = term(expr[0]);
    --age_;
    return value;
  }
  if (model::isQuantifier(expr)) {
    background_.exact = false;
    const z3::expr holds =
        expr.contains(Op::Unknown)
            ? freshConstant(context_.bool_sort())
            : unknownFunction('q' + std::to_string(idOf(aged(expr))), {}, context_.bool_sort());
    Quantified quantified{expr, age_, holds, number(expr[1]), number(expr[2])};
    background_.quantifiers.push_back(std::move(quantified));
    return {holds};
  }
  Symbolic best = term(expr[0]);
  for (const Expr& argument : expr.operands().subspan(1)) {
    const Symbolic next = term(argument);
    best = chosen(compared(expr.isCall("min") ? Op::Lt : Op::Gt, next, best), next, best);
  }
  return best;
}

Symbolic Translator::converted(const Expr& expr) {
  const std::string& target = expr.text();
  if (const std::optional<model::Type> type = model::integerTypeNamed(target)) {
    if (type->kind == model::Type::Kind::Bool) return {truth(expr[0])};
    return {wrapTo(type->bits, type->isSigned, number(expr[0]))};
  }
  if (target == "double" || target == "long double") return asFloat(term(expr[0]));
  if (target == "float") {
    background_.exact = false;
    const Symbolic operand = term(expr[0]);
    return {unknownFunction("floatOf", {asInteger(operand)}, context_.real_sort()),
            operand.isNan.value_or(context_.bool_val(false))};
  }
  if (target.find('*') == std::string::npos) return place(expr);
  const std::optional<model::Type> type = typeOf(aged(expr));
  const Symbolic operand = term(expr[0]);
  if (operand.isNan) return place(expr);
  return {.value = operand.pointeeSize ? operand.value : wrapTo(64, false, asInteger(operand)),
          .pointeeSize = type ? type->pointeeSize : model::pointeeSizeOf(target)};
}

Symbolic Translator::chosen(const z3::expr& condition, const Symbolic& ifTrue,
                            const Symbolic& ifFalse) {
  if (ifTrue.isNan || ifFalse.isNan) {
    const Symbolic a = asFloat(ifTrue);
    const Symbolic b = asFloat(ifFalse);
    return {z3::ite(condition, a.value, b.value), z3::ite(condition, *a.isNan, *b.isNan)};
  }
  const bool firstTells = ifTrue.pointeeSize && !ifTrue.value.is_numeral();
  return {.value = z3::ite(condition, asInteger(ifTrue), asInteger(ifFalse)),
          .pointeeSize = firstTells ? ifTrue.pointeeSize : ifFalse.pointeeSize};
}

z3::expr Translator::compared(Op op, const Symbolic& left, const Symbolic& right) {
  if (!left.isNan && !right.isNan) return related(op, asInteger(left), asInteger(right));
  const Symbolic a = asFloat(left);
  const Symbolic b = asFloat(right);
  const z3::expr unordered = *a.isNan || *b.isNan;
  const z3::expr relation = related(op, a.value, b.value);
  return op == Op::Ne ? unordered || relation : !unordered && relation;
}

Symbolic Translator::arithmetic(Op op, const Symbolic& left, const Symbolic& right) {
  if (left.isNan || right.isNan) {
    // Rounding breaks the laws of the reals, so only equal operands are known to give equal
    // results.
    const Symbolic a = asFloat(left);
    const Symbolic b = asFloat(right);
    const std::string name = "float" + std::to_string(static_cast<int>(op));
    return {unknownFunction(name, {a.value, b.value}, context_.real_sort()),
            *a.isNan || *b.isNan ||
                unknownFunction(name + "nan", {a.value, b.value}, context_.bool_sort())};
  }
  if ((op == Op::Add || op == Op::Sub) && (left.pointeeSize || right.pointeeSize))
    return pointerArithmetic(op, left, right);
  const z3::expr a = asInteger(left);
  const z3::expr b = asInteger(right);
  const z3::expr result = integerOperation(op, a, b, background_);
  return {a.is_numeral() && b.is_numeral() ? result.simplify() : result};
}

Symbolic Translator::pointerArithmetic(Op op, const Symbolic& left, const Symbolic& right) {
  if (!left.pointeeSize && op == Op::Add) return pointerArithmetic(op, right, left);
  const std::uint32_t size = left.pointeeSize.value_or(0);
  if (size == 0 || (right.pointeeSize && op == Op::Add)) {
    Symbolic open = term({});
    open.pointeeSize = right.pointeeSize ? std::nullopt : std::optional(0U);
    return open;
  }
  const z3::expr scale = numeral(context_, size);
  if (right.pointeeSize) {
    const z3::expr bytes = left.value - right.value;
    return {size == 1 ? bytes : integerOperation(Op::Div, bytes, scale, background_)};
  }
  return {.value = integerOperation(op, left.value, asInteger(right) * scale, background_),
          .pointeeSize = size};
}

} // namespace tacit::logic
