// The constructors of terms. They keep addresses constant where they can, and give a claim's
// unbounded arithmetic the shape of the code's own, which spares the solver its hardest questions.
#include "refine/symbolic/term.h"

#include <llvm/ADT/APFloat.h>

namespace tacit::symbolic {
namespace {

/// How far down a truncation is pushed.
constexpr unsigned kTruncationDepth = 6;
/// A constant step beyond this could land in another object.
constexpr unsigned kLongestStepBits = 36;

Term made(Kind kind, unsigned bits, Term a, Term b = nullptr, Term c = nullptr) {
  return intern({.kind = kind, .bits = bits, .operands = {a, b, c}});
}

bool isComparison(Kind kind) {
  return (kind >= Kind::Equal && kind <= Kind::SLess) || kind == Kind::FEqual ||
         kind == Kind::FLess;
}

bool commutes(Kind kind) { return (kind >= Kind::And && kind <= Kind::Mul) || kind == Kind::Equal; }
bool isExtension(Term a) { return a->is(Kind::ZExt) || a->is(Kind::SExt); }

bool areOpposite(Term a, Term b) {
  return (a->is(Kind::Not) && a->operands[0] == b) || (b->is(Kind::Not) && b->operands[0] == a);
}

/// Applies `step` to each constant that `choice` may be.
Term eachLeaf(Term choice, llvm::function_ref<Term(Term)> step) {
  const auto [condition, first, second] = choice->operands;
  return choose(condition, step(first), step(second));
}

/// `a` as a term and a constant that is added to it.
std::pair<Term, Term> splitSum(Term a) {
  if (a->is(Kind::Add) && a->operands[1]->isConstant()) return {a->operands[0], a->operands[1]};
  return {a, constant(a->bits, 0)};
}

/// For a constant `b` that is neutral or absorbing. Null for any other.
Term withSpecialConstant(Kind kind, Term a, Term b) {
  if (b->isZero()) {
    if (kind == Kind::And || kind == Kind::Mul) return b;
    if (kind == Kind::ULess) return truth(false);
    if ((kind >= Kind::Or && kind <= Kind::Sub) || (kind >= Kind::Shl && kind <= Kind::AShr))
      return a;
  }
  if (b->isTrue() && kind == Kind::And) return a;
  if (b->isTrue() && kind == Kind::Or) return b;
  if (b->isTrue() && kind == Kind::Xor) return negation(a);
  return b->value.isOne() && kind == Kind::Mul ? a : nullptr;
}

Term withConstant(Kind kind, Term a, Term b) {
  if (Term special = withSpecialConstant(kind, a, b)) return special;
  if (kind == Kind::Sub) return apply(Kind::Add, a, constant(-b->value));
  if (kind == Kind::Equal && a->bits == 1) return b->isZero() ? negation(a) : a;
  if (b->value.getActiveBits() > a->span && (kind == Kind::ULess || kind == Kind::Equal))
    return truth(kind == Kind::ULess);
  const auto [base, step] = splitSum(a);
  if (base != a && kind == Kind::Add) return apply(kind, base, apply(kind, step, b));
  if (base != a && kind == Kind::Equal) return equal(base, minus(b, step));
  return nullptr;
}

/// For an index times a stride that cannot wrap, the index. Otherwise null.
Term indexOf(Term offset) {
  const bool isScaled = offset->is(Kind::Mul) && offset->operands[1]->isConstant();
  return isScaled && offset->signedSpan < offset->bits ? offset->operands[0] : nullptr;
}

/// Compares the indexes of two offsets in an array. Null if they have none.
Term equalIndexes(Term a, Term b) {
  if (indexOf(a) == nullptr) return nullptr;
  const Term stride = a->operands[1];
  if (indexOf(b) != nullptr && b->operands[1] == stride) return equal(indexOf(a), indexOf(b));
  if (!b->isConstant() || b->signedSpan >= b->bits) return nullptr;
  return both(isZero(apply(Kind::SRem, b, stride)),
              equal(indexOf(a), apply(Kind::SDiv, b, stride)));
}

Term withRelative(Kind kind, Term a, Term b) {
  if (Term same = kind == Kind::Equal ? equalIndexes(a, b) : nullptr) return same;
  if (a == b && (kind == Kind::And || kind == Kind::Or)) return a;
  if (a == b && (kind == Kind::ULess || kind == Kind::SLess)) return truth(false);
  if (areOpposite(a, b) && (kind == Kind::And || kind == Kind::Or))
    return constant(a->bits, kind == Kind::And ? 0 : -1);
  if (kind != Kind::Sub && kind != Kind::Equal) return nullptr;
  const auto [first, firstStep] = splitSum(a);
  const auto [second, secondStep] = splitSum(b);
  if (first == second) return apply(kind, firstStep, secondStep);
  if (a->is(Kind::Advance) && a->operands[0] == b) return apply(kind, a->operands[1], word(0));
  if (a->is(Kind::Advance) && b->is(Kind::Advance) && a->operands[0] == b->operands[0])
    return apply(kind, a->operands[1], b->operands[1]);
  return nullptr;
}

/// The same operation in the fewest bits, unless it has them. A zero divisor is never of interest.
Term narrowed(Kind kind, Term a, Term b) {
  const unsigned bits = a->bits;
  const unsigned span = std::max(a->span, b->span);
  const unsigned signedSpan = std::max(a->signedSpan, b->signedSpan);
  const auto within = [&](Kind narrow, unsigned width) {
    return apply(narrow, extract(a, 0, width), extract(b, 0, width));
  };
  const bool isQuotient = kind == Kind::UDiv || kind == Kind::SDiv;
  if (kind >= Kind::UDiv && kind <= Kind::SRem && span < bits)
    return resize(within(isQuotient ? Kind::UDiv : Kind::URem, span), bits, false);
  if ((kind == Kind::SDiv || kind == Kind::SRem) && signedSpan < bits) {
    const Term result = resize(within(kind, signedSpan), bits, true);
    const Term lowest = constant(APInt::getSignedMinValue(signedSpan).sext(bits));
    const Term overflows = both(equal(b, constant(bits, -1)), equal(a, lowest));
    return isQuotient ? choose(overflows, constant(-lowest->value), result) : result;
  }
  if (!isExtension(a) && !isExtension(b)) return nullptr;
  if (!(isExtension(a) || a->isConstant()) || !(isExtension(b) || b->isConstant())) return nullptr;
  if (kind >= Kind::Equal && kind <= Kind::SLess && span < bits)
    return within(kind == Kind::Equal ? kind : Kind::ULess, span);
  if ((kind == Kind::Equal || kind == Kind::SLess) && signedSpan < bits)
    return within(kind, signedSpan);
  if (kind == Kind::Mul && !b->isConstant() && a->signedSpan + b->signedSpan < bits)
    return resize(within(kind, a->signedSpan + b->signedSpan), bits, true);
  return nullptr;
}

Term advanced(Term pointer, Term step) {
  if (step->isZero()) return pointer;
  if (pointer->is(Kind::Advance))
    return advanced(pointer->operands[0], apply(Kind::Add, pointer->operands[1], step));
  if (step->isConstant() && step->signedSpan > kLongestStepBits && pointer->isConstant())
    return unknown(64);
  if (step->isConstant() && pointer->leaves > 1)
    return eachLeaf(pointer, [&](Term leaf) { return advanced(leaf, step); });
  return made(Kind::Advance, 64, pointer, step);
}

Term extracted(Term a, unsigned low, unsigned bits, unsigned depth) {
  if (bits == a->bits) return a;
  const auto [first, second, third] = a->operands;
  const auto part = [&](Term whole, unsigned from) { return extracted(whole, from, bits, depth); };
  if (a->leaves > 1) return eachLeaf(a, [&](Term leaf) { return part(leaf, low); });
  if (a->is(Kind::Extract)) return part(first, low + a->detail);
  if (isExtension(a) && low + bits <= first->bits) return part(first, low);
  if (isExtension(a) && low == 0) return resize(first, bits, a->is(Kind::SExt));
  if (a->is(Kind::Concat) && low + bits <= second->bits) return part(second, low);
  if (a->is(Kind::Concat) && low >= second->bits) return part(first, low - second->bits);
  if (a->is(Kind::Initial) && low % (8 * a->granule) == 0 && bits % (8 * a->granule) == 0)
    return initial(a->detail, a->granule, plus(first, low / 8), bits / 8);
  if (low == 0 && depth > 0) {
    const auto inner = [&](Term operand) { return extracted(operand, 0, bits, depth - 1); };
    if (a->kind >= Kind::And && a->kind <= Kind::Sub)
      return apply(a->kind, inner(first), inner(second));
    if (a->is(Kind::Choice)) return choose(first, inner(second), inner(third));
  }
  return intern({.kind = Kind::Extract, .bits = bits, .detail = low, .operands = {a}});
}

/// The float that `wide` was converted from, or null.
Term asSingle(Term wide) {
  if (wide->is(Kind::FResize)) return wide->operands[0];
  if (!wide->isConstant()) return nullptr;
  const Term single = made(Kind::FResize, 32, wide);
  return made(Kind::FResize, 64, single) == wide ? single : nullptr;
}

} // namespace

Term apply(Kind kind, Term a, Term b) {
  if (kind == Kind::Advance) return advanced(a, b);
  const unsigned bits = isComparison(kind) ? 1 : a->bits;
  if (a->isConstant() && b->isConstant()) return made(kind, bits, a, b);
  if (commutes(kind) && !b->isConstant() && (a->isConstant() || b->serial < a->serial))
    std::swap(a, b);
  if (b->isConstant())
    if (const Term simple = withConstant(kind, a, b)) return simple;
  if (a->leaves > 1 && b->isConstant())
    return eachLeaf(a, [&](Term leaf) { return apply(kind, leaf, b); });
  if (b->leaves > 1 && a->isConstant())
    return eachLeaf(b, [&](Term leaf) { return apply(kind, a, leaf); });
  if (const Term simple = withRelative(kind, a, b)) return simple;
  if (const Term simple = narrowed(kind, a, b)) return simple;
  if ((kind == Kind::FEqual || kind == Kind::FLess) && a->bits == 64 && asSingle(a) && asSingle(b))
    return apply(kind, asSingle(a), asSingle(b));
  return made(kind, bits, a, b);
}

Term negation(Term a) { return a->is(Kind::Not) ? a->operands[0] : made(Kind::Not, a->bits, a); }

Term choose(Term condition, Term ifTrue, Term ifFalse) {
  if (condition->isConstant()) return condition->isZero() ? ifFalse : ifTrue;
  if (condition->is(Kind::Not)) return choose(condition->operands[0], ifFalse, ifTrue);
  if (ifTrue->is(Kind::Choice) && ifTrue->operands[0] == condition) ifTrue = ifTrue->operands[1];
  if (ifFalse->is(Kind::Choice) && ifFalse->operands[0] == condition)
    ifFalse = ifFalse->operands[2];
  if (ifTrue == ifFalse) return ifTrue;
  if (ifTrue->bits == 1 && ifTrue->isConstant())
    return ifTrue->isZero() ? both(negation(condition), ifFalse) : either(condition, ifFalse);
  if (ifTrue->bits == 1 && ifFalse->isConstant())
    return ifFalse->isZero() ? both(condition, ifTrue) : either(negation(condition), ifTrue);
  return made(Kind::Choice, ifTrue->bits, condition, ifTrue, ifFalse);
}

Term extract(Term a, unsigned low, unsigned bits) {
  return extracted(a, low, bits, kTruncationDepth);
}

Term concat(Term high, Term low) {
  const unsigned bits = high->bits + low->bits;
  if (high->isZero()) return resize(low, bits, false);
  if (high->kind == low->kind && high->operands[0] == low->operands[0]) {
    if (high->is(Kind::Extract) && high->detail == low->detail + low->bits)
      return extracted(low->operands[0], low->detail, bits, 0);
    if (high->leaves > 1 && low->leaves > 1)
      return choose(high->operands[0], concat(high->operands[1], low->operands[1]),
                    concat(high->operands[2], low->operands[2]));
  }
  if (high->is(Kind::Initial) && low->is(Kind::Initial) && high->detail == low->detail &&
      high->operands[0] == plus(low->operands[0], low->bits / 8))
    return initial(low->detail, low->granule, low->operands[0], bits / 8);
  return made(Kind::Concat, bits, high, low);
}

Term resize(Term a, unsigned bits, bool isSigned) {
  if (bits <= a->bits) return extract(a, 0, bits);
  if (a->leaves > 1) return eachLeaf(a, [&](Term leaf) { return resize(leaf, bits, isSigned); });
  if (a->is(Kind::ZExt)) return resize(a->operands[0], bits, false);
  if (a->is(Kind::SExt) && isSigned) return resize(a->operands[0], bits, true);
  return made(isSigned && a->span == a->bits ? Kind::SExt : Kind::ZExt, bits, a);
}

Term convert(Kind kind, Term a, unsigned bits) {
  if (kind == Kind::FResize && a->bits == bits) return a;
  if (kind == Kind::FromInteger && isExtension(a)) a = extract(a, 0, a->signedSpan);
  if (kind == Kind::FResize && bits == 32) {
    if (const Term single = asSingle(a)) return single;
    // A double has over twice the digits of a float, so rounding twice changes nothing here.
    const auto [first, second, none] = a->operands;
    if (a->kind >= Kind::FAdd && a->kind <= Kind::FDiv && asSingle(first) && asSingle(second))
      return apply(a->kind, asSingle(first), asSingle(second));
  }
  return made(kind, bits, a);
}

Term initial(ObjectId object, unsigned granule, Term offset, unsigned bytes) {
  if (offset->leaves > 1)
    return eachLeaf(offset, [&](Term leaf) { return initial(object, granule, leaf, bytes); });
  if (isAligned(offset, granule) && bytes % granule == 0)
    return intern({.kind = Kind::Initial,
                   .bits = 8 * bytes,
                   .detail = object,
                   .granule = granule,
                   .operands = {offset}});
  if (bytes > 1)
    return concat(initial(object, granule, plus(offset, 1), bytes - 1),
                  initial(object, granule, offset, 1));
  const Term unit = initial(object, granule, both(offset, word(-std::int64_t{granule})), granule);
  const Term shift = apply(Kind::Mul, both(offset, word(granule - 1)), word(8));
  return extract(apply(Kind::LShr, unit, resize(shift, unit->bits, false)), 0, 8);
}

} // namespace tacit::symbolic
