#include "infer/observation.h"

#include "infer/sample_value.h"
#include "logic/simplify.h"
#include "model/evaluate.h"
#include "model/syntax.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <set>

namespace tacit::infer {
namespace {

using logic::Interval;
using model::Expr;
using model::Op;

/// Sums of a few products of numbers this large still fit an `Int`.
constexpr Int kLargestFactor = Int{1} << 60U;
constexpr Int kLargestRange = Int{1} << 120U;

Expr withoutPointerCast(const Expr& expr) {
  return expr.is(Op::Cast) && expr.text().ends_with('*') ? expr[0] : expr;
}

bool sawNan(const summary::Facts& facts, Position position) {
  return facts.types[position].isFloat() && facts.columns[position].nanSeen;
}

std::optional<Interval> productOf(Interval a, Interval b) {
  Interval product{kIntMax, kIntMin};
  for (const Int x : {a.low, a.high}) {
    for (const Int y : {b.low, b.high}) {
      Int corner = 0;
      if (__builtin_mul_overflow(x, y, &corner) || corner > kLargestRange ||
          corner < -kLargestRange)
        return std::nullopt;
      product = {std::min(product.low, corner), std::max(product.high, corner)};
    }
  }
  return product;
}

std::optional<Interval> rangeOfOperation(Op op, Interval a, Interval b) {
  const bool natural = a.low >= 0 && b.low >= 0;
  const Int largest = std::max(magnitude(a.low), magnitude(a.high));
  switch (op) {
  case Op::Mul: return productOf(a, b);
  case Op::Shl:
    if (b.low < 0 || b.high > 64) return std::nullopt;
    return productOf(a, {Int{1} << b.low, Int{1} << b.high});
  case Op::Div:
    if (b.low > 0)
      return Interval{std::min<Int>(a.low / b.low, 0), std::max<Int>(a.high / b.low, 0)};
    return Interval{natural ? 0 : -largest, largest};
  case Op::Shr: return Interval{std::min<Int>(a.low, 0), std::max<Int>(a.high, 0)};
  case Op::Rem: {
    const Int limit = std::min(largest, std::max(magnitude(b.low), magnitude(b.high)) - 1);
    return Interval{a.low < 0 ? -limit : 0, limit};
  }
  case Op::BitAnd:
    if (a.low < 0 && b.low < 0) return std::nullopt;
    return Interval{0, natural ? std::min(a.high, b.high) : a.low >= 0 ? a.high : b.high};
  case Op::BitOr:
  case Op::BitXor: {
    Int ones = 0;
    while (ones < std::max(a.high, b.high)) ones = (2 * ones) + 1;
    return natural ? std::optional(Interval{0, ones}) : std::nullopt;
  }
  default: return std::nullopt;
  }
}

void collectLeaves(const Expr& expr, const logic::TypeOf& types, std::vector<Expr>& leaves) {
  if (!types(expr)) {
    for (const Expr& part : expr.operands()) collectLeaves(part, types, leaves);
  } else if (std::ranges::find(leaves, expr) == leaves.end()) {
    leaves.push_back(expr);
  }
}

} // namespace

bool isEasyToSolve(const Expr& expr, const logic::TypeOf& types) {
  if (types(expr)) return true;
  const bool onBits = (expr.op() >= Op::Shl && expr.op() <= Op::BitXor) ||
                      expr.is(Op::Complement) || (expr.is(Op::Cast) && !expr.text().ends_with('*'));
  const bool nonlinear = (expr.is(Op::Mul) || expr.is(Op::Div) || expr.is(Op::Rem)) &&
                         !expr[expr.is(Op::Mul) ? 0 : 1].is(Op::Integer);
  return !onBits && !nonlinear && std::ranges::all_of(expr.operands(), [&](const Expr& e) {
    return isEasyToSolve(e, types);
  });
}

std::vector<Expr> leavesOf(const Expr& expr, const logic::TypeOf& types) {
  std::vector<Expr> leaves;
  collectLeaves(expr, types, leaves);
  return leaves;
}

Observation::Observation(std::vector<Expr> meanings, const summary::Facts& facts)
    : meanings_(std::move(meanings)), facts_(std::shared_ptr<void>(), &facts) {
  meanings_.resize(facts.columns.size());
  for (Position position = 0; position < meanings_.size(); ++position)
    if (!meanings_[position].is(Op::Unknown)) positions_.try_emplace(meanings_[position], position);
}

Observation Observation::join(std::span<const Observation* const> parts, std::vector<Expr> leaves) {
  std::shared_ptr<summary::Facts> all;
  std::vector<Position> positions(leaves.size());
  for (const Observation* part : parts) {
    std::ranges::transform(leaves, positions.begin(),
                           [part](const Expr& leaf) { return part->positions_.at(leaf); });
    summary::Facts projected = part->facts().project(positions);
    if (all) {
      // Two paths may reach one place by different types.
      projected.types = all->types;
      all->merge(projected);
    } else {
      all = std::make_shared<summary::Facts>(std::move(projected));
    }
  }
  Observation joined(std::move(leaves), *all);
  joined.facts_ = std::move(all);
  return joined;
}

std::optional<Position> Observation::find(const Expr& leaf) const {
  const auto found = positions_.find(leaf);
  if (found == positions_.end()) return std::nullopt;
  return found->second;
}

logic::TypeOf Observation::types() const {
  return [this](const Expr& leaf) -> std::optional<model::Type> {
    const auto position = find(leaf);
    if (!position) return std::nullopt;
    return facts_->types[*position];
  };
}

logic::ValueSet Observation::valuesAt(Position position) const {
  const summary::ColumnFacts& column = facts_->columns[position];
  if (column.values.empty()) {
    const logic::ValueSet all({column.min, column.max});
    return column.zeroSeen ? all : all & ~logic::ValueSet::only(0);
  }
  logic::ValueSet values;
  for (const Int value : column.values) values = values | logic::ValueSet::only(value);
  return values;
}

std::optional<Interval> Observation::rangeOfFactor(const Expr& factor) const {
  if (const auto position = find(factor)) {
    if (!facts_->types[*position].isIntegral()) return std::nullopt;
    return Interval{facts_->columns[*position].min, facts_->columns[*position].max};
  }
  if (const auto target = logic::wrappingType(factor, types()); target && target->bits <= 64) {
    const Interval whole{target->lowest(), target->highest()};
    const auto inner = rangeOf(factor[0]);
    return inner && inner->within(whole) ? inner : whole;
  }
  if (factor.is(Op::Complement)) return rangeOf(binary(Op::Sub, model::integer(-1), factor[0]));
  if (factor.operands().size() != 2) return std::nullopt;
  if (factor.is(Op::Sub)) {
    const auto to = find(factor[0]);
    const auto from = find(factor[1]);
    const auto bytes = to && from ? facts_->pair(*to, *from) : std::nullopt;
    const Int size = bytes ? facts_->types[*to].pointeeSize : 0;
    if (size == 0) return std::nullopt;
    return Interval{bytes->min / size, bytes->max / size};
  }
  const auto left = rangeOf(factor[0]);
  const auto right = rangeOf(factor[1]);
  return left && right ? rangeOfOperation(factor.op(), *left, *right) : std::nullopt;
}

std::optional<Interval> Observation::rangeOfPair(const logic::Linear& sum) const {
  if (sum.terms.size() != 2 || sum.terms[0].coefficient != -sum.terms[1].coefficient)
    return std::nullopt;
  const auto left = find(sum.terms[0].factor);
  const auto right = find(sum.terms[1].factor);
  const auto pair = left && right ? facts_->pair(*left, *right) : std::nullopt;
  if (!pair) return std::nullopt;
  const Int scale = sum.terms[0].coefficient;
  return productOf({pair->min, pair->max}, {scale, scale});
}

std::optional<Interval> Observation::rangeOf(const Expr& expr) const {
  const logic::Linear sum = logic::linearOf(expr, types());
  if (magnitude(sum.constant) > kLargestRange) return std::nullopt;
  Interval total{0, 0};
  for (const logic::Term& term : sum.terms) {
    const auto factor = rangeOfFactor(term.factor);
    const auto part = factor ? productOf(*factor, {term.coefficient, term.coefficient}) : factor;
    if (!part) return std::nullopt;
    total = {total.low + part->low, total.high + part->high};
  }
  if (const auto pair = rangeOfPair(sum))
    total = {std::max(total.low, pair->low), std::min(total.high, pair->high)};
  return Interval{total.low + sum.constant, total.high + sum.constant};
}

std::optional<bool> Observation::wereEqual(const Expr& left, const Expr& right) const {
  // The hull is over bytes and ordered floats, so a sum is rescaled and a float stands alone.
  logic::Linear sum =
      logic::differenceOf(withoutPointerCast(left), withoutPointerCast(right), types());
  summary::Equation equation{std::vector<Int>(meanings_.size()), 0};
  std::vector<std::pair<Position, Int>> numbers;
  std::vector<Int> sizes;
  const auto add = [&](const Expr& leaf, Int coefficient) {
    const auto position = find(leaf);
    if (!position || magnitude(coefficient) > kLargestFactor || sawNan(*facts_, *position))
      return false;
    const model::Type& type = facts_->types[*position];
    if (type.isPointer()) {
      sizes.push_back(type.pointeeSize);
      equation.coefficients[*position] += coefficient;
    } else {
      numbers.emplace_back(*position, coefficient);
    }
    return true;
  };
  for (const auto& [factor, coefficient] : sum.terms) {
    if (factor.is(Op::Float)) {
      sum.constant += coefficient * summary::orderedFloat(factor.real());
      continue;
    }
    const bool isDistance =
        factor.is(Op::Sub) && logic::sortOf(factor[0], types()) == logic::Sort::Pointer;
    if (!add(isDistance ? factor[0] : factor, coefficient)) return std::nullopt;
    if (isDistance && !add(factor[1], -coefficient)) return std::nullopt;
  }
  const bool hasFloat = std::ranges::any_of(
      numbers, [&](const auto& number) { return facts_->types[number.first].isFloat(); });
  if (hasFloat && logic::sortOf(left, types()) != logic::sortOf(right, types()))
    return std::nullopt;
  const bool needsScale = !sizes.empty() && (!numbers.empty() || sum.constant != 0);
  const Int scale = needsScale ? sizes.back() : 1;
  if (scale == 0 || magnitude(sum.constant) > kLargestFactor * 256) return std::nullopt;
  for (const auto& [position, coefficient] : numbers)
    equation.coefficients[position] += coefficient * scale;
  equation.constant = sum.constant * scale;
  return facts_->hull.satisfies(equation);
}

std::optional<std::size_t> Observation::counterexample(const Expr& claim) const {
  for (std::size_t row = 0; row < facts_->samples.size(); ++row) {
    const auto environment = [&](const Expr& leaf) -> std::optional<model::Value> {
      const auto position = find(leaf);
      if (!position) return std::nullopt;
      return valueInSample(*facts_, row, *position);
    };
    if (!model::evaluateTruth(claim, environment).value_or(true)) return row;
  }
  return std::nullopt;
}

Expr Observation::sampleValue(std::size_t row, Position position) const {
  const model::Type& type = facts_->types[position];
  const summary::Word word = facts_->samples[row][position];
  return type.isFloat() ? model::real(std::bit_cast<double>(word))
                        : model::literalOf(type.decode(word), type);
}

std::size_t Observation::variety(std::span<const Position> positions) const {
  std::size_t most = 1;
  for (const Position position : positions) {
    const std::size_t values = facts_->columns[position].values.size();
    // Addresses say little about how varied the inputs were, and differ from run to run.
    const bool isPointer = facts_->types[position].isPointer();
    most = std::max(most, values == 0 ? summary::kMaxValues + 1 : isPointer ? 1 : values);
  }
  std::set<std::vector<summary::Word>> tuples;
  for (const auto& row : facts_->samples) {
    std::vector<summary::Word> tuple;
    tuple.reserve(positions.size());
    for (const Position position : positions) {
      const bool isAddress = facts_->types[position].isPointer() && row[position] != 0;
      tuple.push_back(isAddress ? 1 : row[position]);
    }
    tuples.insert(std::move(tuple));
  }
  return std::max(most, tuples.size());
}

std::size_t Observation::variety() const {
  std::vector<Position> all(meanings_.size());
  std::iota(all.begin(), all.end(), 0);
  return variety(all);
}

} // namespace tacit::infer
