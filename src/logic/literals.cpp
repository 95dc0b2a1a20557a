#include "logic/literals.h"

#include "logic/replay.h"
#include "logic/simplify.h"
#include "model/syntax.h"

#include <algorithm>

namespace tacit::logic {
namespace {

using model::Expr;
using model::Op;

/// Larger constants could overflow when they are moved across a comparison.
constexpr Int kLargestBound = Int{1} << 120U;

Int floorDivide(Int a, Int b) { return (a / b) - (a % b < 0 ? 1 : 0); }

/// The integers `x` with `scale * x op bound`, for a positive scale.
ValueSet solutions(Int scale, Op op, Int bound) {
  switch (op) {
  case Op::Le: return ValueSet({kIntMin, floorDivide(bound, scale)});
  case Op::Lt: return solutions(scale, Op::Le, bound - 1);
  case Op::Eq: return bound % scale == 0 ? ValueSet::only(bound / scale) : ValueSet();
  default: return ~solutions(scale, model::negatedComparison(op), bound);
  }
}

Expr asTruth(const Expr& condition, bool truth) {
  if (truth) return condition;
  return condition.is(Op::Eq) ? binary(Op::Ne, condition[0], condition[1])
                              : unary(Op::Not, condition);
}

} // namespace

Subjects::Subjects(TypeOf types, std::function<bool(const Expr&)> mayBeNan)
    : types_(std::move(types)), mayBeNan_(std::move(mayBeNan)) {}

std::pair<SubjectId, bool> Subjects::intern(const Expr& key) {
  const auto [entry, isNew] = ids_.try_emplace(key, static_cast<SubjectId>(subjects_.size()));
  if (isNew) subjects_.push_back({.expression = key});
  return {entry->second, isNew};
}

Literal Subjects::literal(const Expr& condition, bool truth) {
  if (condition.is(Op::Not)) return literal(condition[0], !truth);
  Literal holds;
  if (isComparison(condition.op()))
    holds = compare(condition[0], condition.op(), condition[1]);
  else if (condition.is(Op::And) || condition.is(Op::Or))
    holds = truthOf(condition);
  else
    holds = compare(condition, Op::Ne, model::integer(0));
  return truth ? holds : opposite(holds);
}

Literal Subjects::among(const Expr& value, std::span<const Expr> cases) {
  Literal result = compare(value, Op::Eq, cases.front());
  for (const Expr& label : cases.subspan(1))
    result.values = result.values | compare(value, Op::Eq, label).values;
  return result;
}

Literal Subjects::opposite(const Literal& literal) const {
  return {literal.subject, ~literal.values & subjects_[literal.subject].domain};
}

Literal Subjects::truthOf(const Expr& condition) {
  const SubjectId id = intern(condition).first;
  subjects_[id].isTruthValue = true;
  subjects_[id].domain = ValueSet({0, 1});
  return {id, ValueSet::only(1)};
}

Literal Subjects::compareFloats(const Expr& left, Op op, const Expr& right) {
  if (mayBeNan_(left) || mayBeNan_(right))
    return op == Op::Ne ? opposite(truthOf(binary(Op::Eq, left, right)))
                        : truthOf(binary(op, left, right));
  if (ids_.contains(binary(Op::Sub, right, left)) && left != right)
    return compareFloats(right, model::mirroredComparison(op), left);
  const SubjectId id = intern(binary(Op::Sub, left, right)).first;
  Subject& subject = subjects_[id];
  subject.sort = Sort::Float;
  subject.domain = ValueSet({-1, 1});
  return {id, solutions(1, op, 0) & subject.domain};
}

void Subjects::describe(Subject& subject, const Linear& sum) const {
  for (const Term& term : sum.terms) {
    Linear& side = term.coefficient > 0 ? subject.left : subject.right;
    side.terms.push_back({term.factor, magnitude(term.coefficient)});
    subject.sort = std::max(subject.sort, sortOf(term.factor, types_));
  }
  subject.domain = ValueSet(sum.terms.empty() ? Interval{0, 0} : Interval{});
  if (sum.terms.size() != 1) return;
  const Expr& only = sum.terms[0].factor;
  subject.type = only.is(Op::Cast) ? wrappingType(only, types_) : types_(only);
  if (subject.sort == Sort::Pointer)
    subject.domain = ValueSet({0, kIntMax});
  else if (subject.type && subject.type->bits <= 64)
    subject.domain = ValueSet({subject.type->lowest(), subject.type->highest()});
  subject.isTruthValue = subject.type && subject.type->kind == model::Type::Kind::Bool;
}

Literal Subjects::compare(const Expr& left, Op op, const Expr& right) {
  if (sortOf(left, types_) == Sort::Float || sortOf(right, types_) == Sort::Float)
    return compareFloats(left, op, right);
  if (left.is(Op::Cast) && right.is(Op::Null) && sortOf(left[0], types_) == Sort::Pointer)
    return compare(left[0], op, right);
  if (left.is(Op::BitXor) && right == model::integer(0) && (op == Op::Eq || op == Op::Ne))
    return compare(left[0], op, left[1]);
  Linear sum = differenceOf(left, right, types_);
  if (magnitude(sum.constant) > kLargestBound) return truthOf(binary(op, left, right));
  Int bound = -std::exchange(sum.constant, 0);
  Int scale = 0;
  for (const Term& term : sum.terms) scale = greatestCommonDivisor(scale, term.coefficient);
  for (Term& term : sum.terms) term.coefficient /= scale;

  const auto keyOf = [this](Linear sorted) {
    std::ranges::sort(sorted.terms, std::less{}, &Term::factor);
    return toExpr(sorted, types_);
  };
  // The first way round that the source writes a subject is the one that is kept.
  Linear flipped;
  flipped.add(sum, -1);
  const bool leadsNegative = !sum.terms.empty() && sum.terms[0].coefficient < 0;
  if (!sum.terms.empty() && !ids_.contains(keyOf(sum)) &&
      (leadsNegative || ids_.contains(keyOf(flipped)))) {
    sum.terms = flipped.terms;
    op = model::mirroredComparison(op);
    bound = -bound;
  }
  const auto [id, isNew] = intern(keyOf(sum));
  Subject& subject = subjects_[id];
  if (isNew) describe(subject, sum);
  if (scale == 1) subject.constants.try_emplace(bound, bound >= 0 ? sum.spelling : "");
  return {id, solutions(std::max<Int>(scale, 1), op, bound) & subject.domain};
}

Expr Subjects::relation(const Subject& subject, Op op, Int bound) const {
  if (subject.sort == Sort::Float) return binary(op, subject.expression[0], subject.expression[1]);
  Linear left = subject.left;
  Linear right = subject.right;
  if (!right.terms.empty()) {
    (bound < 0 ? left : right).constant = magnitude(bound);
    return binary(op, toExpr(left, types_), toExpr(right, types_));
  }
  const auto written = subject.constants.find(bound);
  Expr constant = subject.type ? model::literalOf(bound, *subject.type) : model::integer(bound);
  if (subject.sort == Sort::Pointer && bound == 0)
    constant = model::null();
  else if (written != subject.constants.end() && !written->second.empty())
    constant = model::integer(bound, written->second);
  return binary(op, toExpr(left, types_), constant);
}

std::vector<Expr> Subjects::limits(const Subject& subject, Interval interval) const {
  const Interval domain = subject.domain.intervals().front();
  const bool isFloat = subject.sort == Sort::Float;
  if (interval.isPoint() && (!isFloat || interval.low == 0))
    return {relation(subject, Op::Eq, interval.low)};
  // `x < 5` and `x <= 4` are one set: use the constant of the source, or else the smaller.
  const auto prefersStrict = [&](Int inside, Int outside) {
    if (!subject.right.terms.empty() || isFloat) return magnitude(outside) < magnitude(inside);
    return subject.constants.contains(outside) && !subject.constants.contains(inside);
  };
  std::vector<Expr> parts;
  if (interval.low > domain.low) {
    parts.push_back(prefersStrict(interval.low, interval.low - 1)
                        ? relation(subject, Op::Gt, interval.low - 1)
                        : relation(subject, Op::Ge, interval.low));
  }
  if (interval.high < domain.high) {
    parts.push_back(prefersStrict(interval.high, interval.high + 1)
                        ? relation(subject, Op::Lt, interval.high + 1)
                        : relation(subject, Op::Le, interval.high));
  }
  return parts;
}

bool Subjects::isShortAsList(const Subject& subject, Interval interval) {
  if (subject.sort == Sort::Float) return interval == Interval{0, 0};
  if (interval.low == kIntMin || interval.high == kIntMax) return false;
  if (interval.high - interval.low > 1 && !(subject.type && subject.type->enumerators))
    return false;
  return interval.high - interval.low < 4;
}

Expr Subjects::render(const Literal& literal) const {
  const Subject& subject = subjects_[literal.subject];
  const ValueSet outside = opposite(literal).values;
  if (literal.values.empty()) return model::disjunction({});
  if (outside.empty()) return model::conjunction({});
  if (subject.isTruthValue) return asTruth(subject.expression, outside == ValueSet::only(0));
  const auto isListed = [&](const Interval& interval) { return isShortAsList(subject, interval); };
  const auto list = [&](std::vector<Expr>& parts, Op op, const Interval& interval) {
    for (Int value = interval.low; value <= interval.high; ++value)
      parts.push_back(relation(subject, op, value));
  };

  // Either a range with holes, or a union of ranges.
  const auto pieces = literal.values.intervals();
  const Interval span{pieces.front().low, pieces.back().high};
  const bool endsListed = std::ranges::all_of(outside.intervals(), isListed);
  const ValueSet holes = endsListed ? outside : outside & ValueSet(span);
  const auto listedHoles = std::ranges::count_if(holes.intervals(), isListed);
  const auto listedPieces = std::ranges::count_if(pieces, isListed);
  const bool holesAreShorter =
      listedHoles == std::ssize(holes.intervals()) || listedHoles > listedPieces;
  if (listedPieces < std::ssize(pieces) && holesAreShorter) {
    std::vector<Expr> parts = endsListed ? std::vector<Expr>{} : limits(subject, span);
    for (const Interval& hole : holes.intervals()) {
      if (isListed(hole))
        list(parts, Op::Ne, hole);
      else
        parts.push_back(render(opposite({literal.subject, ValueSet(hole)})));
    }
    return model::conjunction(parts);
  }
  std::vector<Expr> parts;
  for (const Interval& piece : pieces) {
    if (isListed(piece) && (piece.isPoint() || subject.constants.contains(piece.low)))
      list(parts, Op::Eq, piece);
    else
      parts.push_back(model::conjunction(limits(subject, piece)));
  }
  return model::disjunction(parts);
}

Expr Subjects::render(const Cube& cube) const {
  std::vector<Expr> parts;
  const std::function<void(const Expr&)> flatten = [&](const Expr& part) {
    if (!part.is(Op::And)) return parts.push_back(part);
    flatten(part[0]);
    flatten(part[1]);
  };
  // A pointer is tested before anything is read through it.
  std::vector<Literal> ordered;
  for (const Literal& literal : cube.literals()) {
    const Subject& subject = subjects_[literal.subject];
    const Expr pointer = withoutOld(subject.expression);
    const auto user = std::ranges::find_if(ordered, [&](const Literal& earlier) {
      return subject.sort == Sort::Pointer &&
             withoutOld(expression(earlier.subject)).contains(pointer);
    });
    ordered.insert(user, literal);
  }
  for (const Literal& literal : ordered) flatten(render(literal));
  return model::conjunction(parts);
}

} // namespace tacit::logic
