#include "instrument/term.h"

#include "model/syntax.h"

#include <algorithm>
#include <array>
#include <bit>

namespace tacit::instrument {
namespace {

using Kind = model::Type::Kind;

bool fitsIn(const model::Type& type, unsigned bits, bool isSigned) {
  if (type.kind == Kind::Bool) return bits > 1 || !isSigned;
  if (type.isSigned == isSigned) return type.bits <= bits;
  return isSigned && type.bits < bits;
}

Int wrapped(Int value, unsigned bits, bool isSigned) {
  if (bits >= 128) return value;
  const UInt high = static_cast<UInt>(value) << (128 - bits);
  return isSigned ? static_cast<Int>(high) >> (128 - bits) : static_cast<Int>(high >> (128 - bits));
}

/// Drops a cast that leaves the low `bits` as they are. Casts from other kinds have other names.
Expr withoutWrap(const Expr& expr, unsigned bits) {
  if (!expr.is(Op::Cast)) return expr;
  const auto type = model::integerTypeNamed(expr.text());
  const bool wraps = type && expr.text() == model::integerTypeName(type->bits, type->isSigned);
  return wraps && type->bits >= bits ? expr[0] : expr;
}

Term wrapping(const Expr& exact, unsigned bits, bool isSigned) {
  return {model::cast(model::integerTypeName(bits, isSigned), exact), integerType(bits, isSigned)};
}

/// C's usual conversions, as far as the operands still show them.
bool commonSign(const Term& left, const Term& right, unsigned bits) {
  const auto allowsSign = [&](const Term& term) {
    return term.isConstant() || fitsIn(term.type, bits, true);
  };
  return allowsSign(left) && allowsSign(right);
}

/// `a + -1` reads better as `a - 1`, and `0 - a` as `-a`.
Expr combined(Op op, const Expr& left, const Expr& right) {
  if (op == Op::Add && right.is(Op::Integer) && right.value() < 0 && right.value() != kIntMin)
    return model::binary(Op::Sub, left, model::integer(-right.value()));
  if (op == Op::Sub && left == model::integer(0)) return model::unary(Op::Negate, right);
  return model::binary(op, left, right);
}

Term wrappingArithmetic(Op op, const Term& left, const Term& right, unsigned bits, bool isSigned) {
  // An operand matters only modulo 2^bits, so it needs no conversion and no cast of its own.
  const auto operand = [&](const Term& term) {
    constexpr Int kSmall = 1 << 16;
    if (!term.isConstant()) return withoutWrap(term.expr, bits);
    const bool keepSign = isSigned || magnitude(term.expr.value()) < kSmall;
    return reinterpreted(term, bits, keepSign).expr;
  };
  return wrapping(combined(op, operand(left), op == Op::Shl ? right.expr : operand(right)), bits,
                  isSigned);
}

Term masked(const Term& value, const Term& mask, unsigned bits) {
  const bool isSigned = commonSign(value, mask, bits);
  const Term exact = reinterpreted(mask, bits, isSigned);
  if (exact.expr.value() < 0 || (!isSigned && mask.expr.value() < 0)) {
    const Expr cleared = model::unary(Op::Complement, model::integer(~mask.expr.value()));
    const bool readsBetter = mask.expr.value() > -(1 << 16);
    return {model::binary(Op::BitAnd, value.expr, readsBetter ? cleared : exact.expr),
            integerType(bits, isSigned)};
  }
  unsigned width = 1;
  while ((exact.expr.value() >> width) != 0) ++width;
  // Keep C's type unless the mask shows a narrower one to be enough.
  return {model::binary(Op::BitAnd, withoutWrap(value.expr, width), exact.expr),
          integerType(isSigned ? std::max(width, 8U) - (bits == 8 ? 1 : 0) : bits, false)};
}

} // namespace

model::Type integerType(unsigned bits, bool isSigned) {
  return {.bits = static_cast<std::uint8_t>(bits), .isSigned = isSigned};
}

model::Type boolType() { return {.kind = Kind::Bool, .bits = 8, .isSigned = false}; }

model::Type pointerType() { return {.kind = Kind::Pointer, .isSigned = false, .pointeeSize = 1}; }

Term constantTerm(Int value, unsigned bits) {
  return {model::integer(value), integerType(bits, true)};
}

Term truthTerm(Expr condition) {
  return {.expr = std::move(condition), .type = boolType(), .isTruth = true};
}

Term reinterpreted(Term term, unsigned bits, bool isSigned) {
  if (term.isConstant()) {
    const Int value = wrapped(term.expr.value(), bits, isSigned);
    if (value != term.expr.value()) term.expr = model::integer(value);
    term.type = integerType(bits, isSigned);
    return term;
  }
  if (fitsIn(term.type, bits, isSigned)) return term;
  Term result = wrapping(withoutWrap(term.expr, bits), bits, isSigned);
  result.flow = term.flow;
  return result;
}

Term converted(Term term, const model::Type& type) {
  // The compiler keeps a bool at 0 or 1 by itself.
  if (type.kind != Kind::Bool) term = reinterpreted(std::move(term), type.bits, type.isSigned);
  if (term.isConstant()) term.expr = model::literalOf(term.expr.value(), type);
  return term;
}

Term arithmetic(Op op, Term left, Term right, unsigned bits, Signedness signedness) {
  const bool isSigned = signedness == Signedness::Either
                            ? commonSign(left, op == Op::Shl ? left : right, bits)
                            : signedness == Signedness::Signed;
  if (op == Op::Add || op == Op::Sub || op == Op::Mul || op == Op::Shl)
    return wrappingArithmetic(op, left, right, bits, isSigned);
  if (op == Op::BitAnd && left.isConstant()) std::swap(left, right);
  if (op == Op::BitAnd && right.isConstant()) return masked(left, right, bits);
  if (op == Op::BitXor && right.expr == model::integer(-1)) {
    const Expr flipped = model::unary(Op::Complement, left.expr);
    return isSigned ? Term{flipped, integerType(bits, true)} : wrapping(flipped, bits, false);
  }
  left = reinterpreted(std::move(left), bits, isSigned);
  if (op != Op::Shr) right = reinterpreted(std::move(right), bits, isSigned);
  return {model::binary(op, left.expr, right.expr), integerType(bits, isSigned)};
}

Term comparison(Op op, Term left, Term right, unsigned bits, Signedness signedness) {
  if (left.isConstant() && !right.isConstant()) {
    std::swap(left, right);
    op = model::mirroredComparison(op);
  }
  const bool isSigned = signedness == Signedness::Either ? commonSign(left, right, bits)
                                                         : signedness == Signedness::Signed;
  left = reinterpreted(std::move(left), bits, isSigned);
  right = reinterpreted(std::move(right), bits, isSigned);
  if (right.isConstant()) right.expr = model::literalOf(right.expr.value(), left.type);
  return truthTerm(model::binary(op, left.expr, right.expr));
}

Term integerFrom(const Expr& other, unsigned bits, bool isSigned) {
  constexpr std::array kKeywords{"char", "short", "int", "long", "__int128"};
  std::string name = kKeywords.at(std::bit_width((bits - 1) / 8));
  if (!isSigned || bits <= 8) name.insert(0, isSigned ? "signed " : "unsigned ");
  return {model::cast(name, other), integerType(bits, isSigned)};
}

model::Type commonType(const std::vector<Term>& terms, unsigned bits) {
  const auto varying = std::ranges::find_if_not(terms, &Term::isConstant);
  if (varying == terms.end()) return integerType(bits, true);
  const auto fitsAll = [&](unsigned width, bool isSigned) {
    return std::ranges::all_of(terms, [&](const Term& term) {
      return term.isConstant() ? width == bits : fitsIn(term.type, width, isSigned);
    });
  };
  if (fitsAll(varying->type.bits, varying->type.isSigned)) return varying->type;
  const auto allowsSign = [&](const Term& term) { return commonSign(term, term, bits); };
  return integerType(bits, std::ranges::all_of(terms, allowsSign));
}

Term floatTerm(Expr exact, unsigned bits) {
  return {bits == 32 ? model::cast("float", std::move(exact)) : std::move(exact),
          {.kind = Kind::Float, .bits = static_cast<std::uint8_t>(bits)}};
}

Expr conditionOf(const Term& term) {
  if (term.isTruth) return term.expr;
  if (term.isConstant()) return model::literalOf(term.expr.value() != 0 ? 1 : 0, boolType());
  return model::binary(Op::Ne, term.expr, model::integer(0));
}

Expr negation(const Expr& condition) {
  if (condition.is(Op::Not)) return condition[0];
  // Only these two stay right when a side is NaN.
  if (condition.is(Op::Eq) || condition.is(Op::Ne))
    return model::binary(model::negatedComparison(condition.op()), condition[0], condition[1]);
  return model::unary(Op::Not, condition);
}

Expr dereferenced(const Expr& pointer) {
  if (pointer.is(Op::AddressOf)) return pointer[0];
  if (pointer.is(Op::Add)) return model::binary(Op::Index, pointer[0], pointer[1]);
  if (pointer.is(Op::Sub))
    return model::binary(Op::Index, pointer[0],
                         pointer[1].is(Op::Integer) ? model::integer(-pointer[1].value())
                                                    : model::unary(Op::Negate, pointer[1]));
  return model::unary(Op::Deref, pointer);
}

Expr addressOf(const Expr& place) {
  return place.is(Op::Deref) ? place[0] : model::unary(Op::AddressOf, place);
}

Expr advanced(const Expr& pointer, const Expr& elements) {
  if (pointer.is(Op::AddressOf) && pointer[0].is(Op::Index)) {
    const Expr& index = pointer[0][1];
    const Expr sum = index == model::integer(0) ? elements : combined(Op::Add, index, elements);
    return addressOf(model::binary(Op::Index, pointer[0][0], sum));
  }
  if (pointer.is(Op::Add))
    return model::binary(Op::Add, pointer[0], combined(Op::Add, pointer[1], elements));
  if (elements.is(Op::Negate)) return model::binary(Op::Sub, pointer, elements[0]);
  return combined(Op::Add, pointer, elements);
}

} // namespace tacit::instrument
