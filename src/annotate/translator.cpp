#include "annotate/translator.h"

#include "model/spelling.h"
#include "model/type.h"
#include "model/validate.h"
#include "wire/row.h"

#include <utility>

namespace tacit::annotate {

using model::Expr;
using model::Op;

namespace {

/// `min` and `?:` repeat their operands, so code can grow much faster than the line does.
constexpr std::size_t kLongestTerm = 2000;
constexpr int kSubscriptRisk = 2;

/// The tests that read less memory come first, since they may be what makes the others safe.
int riskOf(const Expr& expr) {
  if (expr.contains(Op::Index) || expr.contains(Op::Call)) return kSubscriptRisk;
  return expr.contains(Op::Deref) ? 1 : 0;
}

void addOperands(const Expr& expr, Op op, std::multimap<int, Expr>& byRisk) {
  if (!expr.is(op))
    byRisk.emplace(riskOf(expr), expr);
  else
    for (const Expr& operand : expr.operands()) addOperands(operand, op, byRisk);
}

Truth swapped(const Truth& truth) { return {truth.no, truth.yes}; }

} // namespace

Truth Translator::truth(const Expr& expr) {
  if (expr.is(Op::Not)) return swapped(truth(expr[0]));
  if (model::isQuantifier(expr)) return quantified(expr);
  if (model::isComparison(expr.op())) {
    if (expr[0].is(Op::String) || expr[1].is(Op::String))
      return compared(expr.op(), textOrder(expr[0], expr[1]), integerTerm(0));
    Term left = value(expr[0]);
    return compared(expr.op(), std::move(left), value(expr[1]));
  }
  if (!expr.is(Op::And) && !expr.is(Op::Or)) return truthOf(value(expr));
  std::multimap<int, Expr> byRisk;
  addOperands(expr, expr.op(), byRisk);
  Truth all{Condition(true), Condition(false)};
  for (const auto& [risk, operand] : byRisk) {
    const Truth part = expr.is(Op::And) ? truth(operand) : swapped(truth(operand));
    // An operand that is absent decides nothing, so it cannot vouch for a subscript after it.
    all = {all.yes && part.yes, all.no || (risk < kSubscriptRisk ? part.no : all.yes && part.no)};
  }
  return expr.is(Op::And) ? all : swapped(all);
}

Term Translator::value(const Expr& expr) {
  Term term = loaded(place(expr));
  if (term.code.size() + term.present.code().size() > kLongestTerm)
    throw Obstacle("it is too long");
  return term;
}

Term Translator::computed(const Expr& expr) {
  switch (expr.op()) {
  case Op::Integer: return integerTerm(expr.value());
  case Op::Float: return realTerm(expr.real());
  case Op::Null: return nullTerm();
  case Op::Negate: return arithmetic(Op::Mul, value(expr[0]), integerTerm(-1));
  case Op::Complement:
    if (expr[0].is(Op::Integer)) return integerTerm(~expr[0].value());
    return arithmetic(Op::Sub, integerTerm(-1), value(expr[0]));
  case Op::Cast: return cast(expr);
  case Op::Call: return called(expr);
  case Op::Conditional: {
    const Truth condition = truth(expr[0]);
    Term ifTrue = value(expr[1]);
    return chosen(condition, std::move(ifTrue), value(expr[2]));
  }
  default: break;
  }
  if (expr.is(Op::Not) || expr.is(Op::And) || expr.is(Op::Or) || model::isComparison(expr.op()))
    return termOf(truth(expr));
  if (model::binaryOperator(expr.op()) == nullptr)
    throw Obstacle("it has a part that C cannot compute");
  Term left = value(expr[0]);
  return arithmetic(expr.op(), std::move(left), value(expr[1]));
}

/// Sums and products that a cast wraps need only their low bits, so they may exceed 128.
std::optional<Term> Translator::modular(const Expr& expr) {
  if (!expr.is(Op::Add) && !expr.is(Op::Sub) && !expr.is(Op::Mul)) {
    Term term = value(expr);
    if (!term.isInteger()) return std::nullopt;
    term.code = "TACIT_BITS(" + term.code + ')';
    return term;
  }
  const std::optional<Term> left = modular(expr[0]);
  const std::optional<Term> right = modular(expr[1]);
  if (!left || !right) return std::nullopt;
  return Term{.code = '(' + left->code + ' ' +
                      std::string(model::binaryOperator(expr.op())->symbol) + ' ' + right->code +
                      ')',
              .present = left->present && right->present};
}

Term Translator::cast(const Expr& expr) {
  const std::optional<model::Type> type = model::integerTypeNamed(expr.text());
  const bool wraps = type && type->bits <= 64 && type->kind != model::Type::Kind::Bool;
  const bool isProduct = expr[0].contains(Op::Mul) &&
                         (expr[0].is(Op::Add) || expr[0].is(Op::Sub) || expr[0].is(Op::Mul));
  if (const std::optional<Term> bits = wraps && isProduct ? modular(expr[0]) : std::nullopt) {
    Term term = wrapped(bits->code, type->bits, type->isSigned);
    term.present = bits->present;
    return term;
  }
  return converted(expr.text(), value(expr[0]));
}

Term Translator::called(const Expr& expr) {
  if (!model::hasRightArguments(expr)) throw Obstacle("it has a part that C cannot compute");
  if (model::isQuantifier(expr)) return termOf(quantified(expr));
  if (expr.isCall("old")) return earlier(expr[0]);
  if (expr.isCall("strcmp")) return textOrder(expr[0], expr[1]);
  if (expr.isCall("min") || expr.isCall("max")) {
    Term best = value(expr[0]);
    for (const Expr& argument : expr.operands().subspan(1)) {
      const Term next = value(argument);
      const Condition present = best.present && next.present;
      best = chosen(compared(expr.isCall("min") ? Op::Lt : Op::Gt, next, best), next, best);
      best.present = present;
      if (best.code.size() > kLongestTerm) throw Obstacle("it is too long");
    }
    return best;
  }
  const bool isText = expr.isCall("strlen");
  const Term object = isText ? text(expr[0]) : place(expr[0]);
  if (!isText &&
      (object.kind != Term::Kind::Object || !object.type->is(SourceType::Kind::Container)))
    throw Obstacle("it takes the length of a list or an unknown container");
  Term length = sizedTerm(
      isText ? "__builtin_strlen(" + object.code + ')' : object.code + ".size()", 64, false);
  length.present = object.present;
  if (isText && setting_.isLearned)
    length.present = compared(Op::Lt, length, integerTerm(wire::kMaxSequenceLength)).yes;
  return length;
}

Term Translator::earlier(const Expr& expr) {
  if (moment_.before == nullptr) return place(expr);
  for (const auto& [name, variable] : bound_)
    if (expr.contains(model::name(name))) throw Obstacle("it needs a copy of an array");
  Translator then(setting_, *moment_.before);
  then.trustsSubscripts_ = then.trustsSubscripts_ && isGuardWhole_;
  return moment_.keepsakes->keep(then.value(expr), guard_);
}

/// Looks for the first instance that does not simply agree, as `tacit check` does.
Truth Translator::quantified(const Expr& expr) {
  if (!model::hasRightArguments(expr)) throw Obstacle("it has a part that C cannot compute");
  const Term from = narrowed(value(expr[1]));
  Term to = narrowed(value(expr[2]));
  if (setting_.isLearned)
    to.present = compared(Op::Lt, to, integerTerm(wire::kMaxSequenceLength)).yes;
  const std::string k = "tacit_k" + std::to_string(bound_.size() + 1);
  Term variable = sizedTerm(k, 64, true);
  variable.low = from.low;
  variable.high = std::max(from.low, to.high - 1);
  bound_.emplace_back(expr[0].text(), std::move(variable));
  const bool trusted = std::exchange(trustsSubscripts_, true);
  const bool isForall = expr.isCall("forall");
  const Truth each = isForall ? truth(expr[3]) : swapped(truth(expr[3]));
  trustsSubscripts_ = trusted;
  bound_.pop_back();

  const std::string inRange = k + " < TACIT_AS(long, " + to.code + ')';
  const auto search = [&](const std::string& result) {
    const std::string code = "__extension__({ long " + k + " = TACIT_AS(long, " + from.code +
                             "); while (" + inRange + " && " + each.yes.simplified().operand() +
                             ") { ++" + k + "; } " + result + "; })";
    if (code.size() > 2 * kLongestTerm) throw Obstacle("it is too long");
    return from.present && to.present && Condition(code, '!' + code);
  };
  const Truth all{search("!(" + inRange + ')'),
                  search(inRange + " && " + each.no.simplified().operand())};
  return isForall ? all : swapped(all);
}

Term Translator::text(const Expr& expr) {
  if (expr.is(Op::String)) return {.code = stringCode(expr.text())};
  if (expr.isCall("old") && moment_.before != nullptr)
    throw Obstacle("it needs a copy of an array");
  const Term object = place(expr);
  const bool isObject = object.kind == Term::Kind::Object;
  if (isObject && object.type->name.starts_with("std::basic_string<char"))
    return {.code = object.code + ".c_str()", .present = object.present};
  const Term pointer = loaded(object);
  const Term first = pointee(pointer);
  if (first.type->size != 1 || first.type->isVolatile)
    throw Obstacle("it reads a string of something but characters");
  Term string{.code = first.type->name == "char"
                          ? pointer.code
                          : "TACIT_AS(const char *, TACIT_AS(const void *, " + pointer.code + "))",
              .present = first.present};
  if (isObject && object.type->count > 1) {
    const std::string end = "__builtin_memchr(" + string.code + ", 0, sizeof " + object.code + ')';
    string.present = string.present && Condition(end + " != NULL", end + " == NULL");
  }
  return string;
}

Term Translator::textOrder(const Expr& left, const Expr& right) {
  const Term first = text(left);
  const Term second = text(right);
  const std::string order = "__builtin_strcmp(" + first.code + ", " + second.code + ')';
  return {.code = '(' + order + " < 0 ? -1 : " + order + " > 0 ? 1 : 0)",
          .present = first.present && second.present,
          .low = -1,
          .high = 1};
}

} // namespace tacit::annotate
