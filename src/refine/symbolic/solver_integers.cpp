#include "refine/symbolic/solver_integers.h"

#include <llvm/ADT/StringExtras.h>

#include <z3++.h>

#include <optional>
#include <unordered_map>

namespace tacit::symbolic {
namespace {

class IntegerTranslation {
public:
  explicit IntegerTranslation(z3::solver& solver) : solver_(solver), context_(solver.ctx()) {}

  void add(Term condition) {
    visitInOrder(
        condition, [&](Term each) { return done_.contains(each); },
        [&](Term each) {
          const std::optional<z3::expr> exact = each->bits == 1 ? logical(*each) : numeric(*each);
          done_.emplace(each, exact ? *exact : anyValue(*each));
        });
    solver_.add(done_.at(condition));
  }

private:
  std::optional<z3::expr> logical(const Node& node);
  std::optional<z3::expr> numeric(const Node& node);

  z3::expr literal(const APInt& value) {
    return context_.int_val(llvm::toString(value, 10, /*Signed=*/true).c_str());
  }
  z3::expr power(unsigned bits) { return literal(APInt::getOneBitSet(bits + 2, bits)); }

  z3::expr signedOf(Term term) {
    const z3::expr& value = done_.at(term);
    return term->bits == 1 ? z3::ite(value, context_.int_val(-1), context_.int_val(0)) : value;
  }

  z3::expr unsignedOf(Term term) {
    const z3::expr value = signedOf(term);
    return term->span < term->bits ? value : z3::ite(value < 0, value + power(term->bits), value);
  }

  z3::expr anyValue(const Node& node) {
    const z3::symbol name = context_.int_symbol(static_cast<int>(node.serial));
    if (node.bits == 1) return context_.constant(name, context_.bool_sort());
    return inRange(context_.constant(name, context_.int_sort()), node);
  }

  z3::expr inRange(const z3::expr& value, const Node& node) {
    solver_.add(value >=
                (node.span < node.bits ? context_.int_val(0) : -power(node.signedSpan - 1)));
    solver_.add(value < power(node.signedSpan - 1));
    return value;
  }

  /// For a value that needs `span` bits.
  z3::expr wrapped(const z3::expr& value, unsigned span, const Node& node) {
    if (span <= node.bits) return value;
    const z3::expr half = power(node.bits - 1);
    const z3::expr whole = power(node.bits);
    if (span == node.bits + 1)
      return z3::ite(value >= half, value - whole, z3::ite(value < -half, value + whole, value));
    const z3::symbol turns = context_.int_symbol(static_cast<int>(node.serial));
    return inRange(value - (whole * context_.constant(turns, context_.int_sort())), node);
  }

  z3::solver& solver_;
  z3::context& context_;
  std::unordered_map<Term, z3::expr> done_;
};

std::optional<z3::expr> IntegerTranslation::logical(const Node& node) {
  const auto [a, b, c] = node.operands;
  switch (node.kind) {
  case Kind::Constant: return context_.bool_val(node.isTrue());
  case Kind::Not: return !done_.at(a);
  case Kind::And: return done_.at(a) && done_.at(b);
  case Kind::Or: return done_.at(a) || done_.at(b);
  case Kind::Choice: return z3::ite(done_.at(a), done_.at(b), done_.at(c));
  case Kind::Equal: return done_.at(a) == done_.at(b);
  case Kind::SLess: return signedOf(a) < signedOf(b);
  case Kind::ULess: return unsignedOf(a) < unsignedOf(b);
  default: return std::nullopt;
  }
}

std::optional<z3::expr> IntegerTranslation::numeric(const Node& node) {
  const auto [a, b, c] = node.operands;
  switch (node.kind) {
  case Kind::Constant: return literal(node.value);
  case Kind::Not: return -1 - signedOf(a);
  case Kind::Choice: return z3::ite(done_.at(a), signedOf(b), signedOf(c));
  case Kind::SExt: return signedOf(a);
  case Kind::ZExt: return unsignedOf(a);
  case Kind::Add:
  case Kind::Advance:
  case Kind::Sub:
    return wrapped(node.is(Kind::Sub) ? signedOf(a) - signedOf(b) : signedOf(a) + signedOf(b),
                   std::max(a->signedSpan, b->signedSpan) + 1, node);
  case Kind::Mul:
    if (!b->isConstant()) break;
    return wrapped(signedOf(a) * signedOf(b), a->signedSpan + b->signedSpan, node);
  case Kind::Extract:
    if (node.detail != 0) break;
    return wrapped(signedOf(a), a->signedSpan, node);
  case Kind::SDiv:
  case Kind::SRem: {
    if (!b->isConstant() || !b->value.isStrictlyPositive()) break;
    const z3::expr dividend = signedOf(a);
    const z3::expr quotient =
        z3::ite(dividend >= 0, dividend / signedOf(b), -(-dividend / signedOf(b)));
    return node.is(Kind::SDiv) ? quotient : dividend - (quotient * signedOf(b));
  }
  default: break;
  }
  return std::nullopt;
}

} // namespace

void addOverIntegers(z3::solver& solver, llvm::ArrayRef<Term> conditions) {
  IntegerTranslation translation(solver);
  for (const Term condition : conditions) translation.add(condition);
}

} // namespace tacit::symbolic
