// The families over several values.
#include "infer/confidence.h"
#include "infer/families.h"
#include "infer/fit.h"

#include <array>

namespace tacit::infer {
namespace {

using model::Expr;
using model::Op;

constexpr Int kLargestCoefficient = 64;
constexpr Int kLargestOffset = 1 << 16;
constexpr std::size_t kMostTermsUnrelated = 5;
constexpr Int kWidestWindow = 8;

bool hasPlainCoefficients(const Expr& expr, const CodeHints& hints) {
  // A large constant term is a value that was fixed for the run, such as a random seed.
  if (expr.is(Op::Integer))
    return magnitude(expr.value()) <= kLargestOffset || hints.mentions(magnitude(expr.value()));
  if (expr.is(Op::Mul) && expr[0].is(Op::Integer))
    return magnitude(expr[0].value()) <= kLargestCoefficient ||
           hints.mentions(magnitude(expr[0].value()));
  return std::ranges::all_of(expr.operands(),
                             [&](const Expr& e) { return hasPlainCoefficients(e, hints); });
}

std::string_view doubtAboutLinear(const Field& field, const Fit& fit,
                                  std::span<const Position> columns) {
  const Observation& seen = field.seen();
  if (seen.variety(columns) < columns.size() + kSpareSamplesForFit ||
      std::ranges::any_of(columns, [&](const Position& at) { return seen.variety({&at, 1}) < 3; }))
    return kTooFew;
  const bool connected = std::ranges::all_of(columns, [&](Position a) {
    return std::ranges::any_of(columns, [&](Position b) { return a != b && field.related(a, b); });
  });
  if (!connected && (!field.survey().anyLinear || columns.size() > kMostTermsUnrelated))
    return "these values never meet in the code";
  return hasPlainCoefficients(fit.holds, field.survey().hints) ? ""
                                                               : "its coefficients look accidental";
}

/// Turns `3 * i == total` into `total == 3 * i`.
Expr withoutScale(const Expr& equality, const logic::TypeOf& types) {
  logic::Linear sum = logic::differenceOf(equality[0], equality[1], types);
  const auto unit = std::ranges::find_if(
      sum.terms, [](const logic::Term& t) { return magnitude(t.coefficient) == 1; });
  if (!equality[0].is(Op::Mul) || unit == sum.terms.end()) return equality;
  const logic::Term subject = std::move(*unit);
  sum.terms.erase(unit);
  logic::Linear rest;
  rest.add(sum, -subject.coefficient);
  return binary(Op::Eq, subject.factor, logic::toExpr(rest, types));
}

/// Whether `low <= high` says more than the two ranges do.
bool rangesOverlap(const Field& field, Position low, Position high) {
  return field.column(low).max > field.column(high).min;
}

/// `gap` is the range of `high - low`, in elements.
void reportOrder(Field& field, Position low, Position high, logic::Interval gap) {
  if (gap.low < -2) return;
  const std::array columns{low, high};
  const Expr& small = field.leaf(low);
  const Expr& large = field.leaf(high);
  const bool oneIsFixed = field.isConstant(low) || field.isConstant(high);
  const bool isTight = gap.low <= 1;
  std::string_view doubt;
  if (field.seen().variety(columns) < kSpareSamples)
    doubt = kTooFew;
  else if (oneIsFixed ? !isTight || field.type(low).isFloat()
                      : !rangesOverlap(field, low, high) && !isTight)
    doubt = "their ranges in the tests merely lie apart";
  if (gap.low >= 0) {
    const Op op = gap.low > 0 ? Op::Lt : Op::Le;
    const bool outputLeads =
        small.isCall("old") ? !large.isCall("old") : large == model::returned();
    field.report(field.survey().hints.orders(small, large) ? Family::TestedOrder : Family::Order,
                 outputLeads ? binary(model::mirroredComparison(op), large, small)
                             : binary(op, small, large),
                 {low, high}, doubt);
    return;
  }
  // A slack of one or two matters only beside a much wider spread.
  if (field.type(low).isFloat() || gap.high < 4 * -gap.low + 2 || oneIsFixed) return;
  const Expr slack = binary(Op::Add, large, model::integer(-gap.low));
  const bool ample = field.seen().variety(columns) >= kSamplesForHabit && gap.low == -1;
  field.report(Family::Difference, binary(Op::Le, small, slack), {low, high},
               ample ? doubt : kTooFew);
}

/// Two values that roam widely and yet stay close.
void reportWindow(Field& field, Position a, Position b, logic::Interval gap) {
  const auto spread = [&](Position at) { return field.column(at).max - field.column(at).min; };
  const Int width = gap.high - gap.low;
  const CodeHints& hints = field.survey().hints;
  const Int far = std::max(magnitude(gap.low), magnitude(gap.high));
  const auto meets = [&](Int constant) {
    return hints.relates(field.leaf(a), model::integer(constant)) ||
           hints.relates(field.leaf(b), model::integer(constant));
  };
  const bool isWritten = far > 2 && (meets(far) || meets(far + 1));
  if (!field.type(a).isIntegral() || (width > kWidestWindow * 2 && !isWritten) ||
      std::min(spread(a), spread(b)) < 4 * width)
    return;
  const std::array columns{a, b};
  // Between fields or lengths, a narrow gap mostly reflects the size of the tests.
  const auto isVariable = [&](Position at) {
    return logic::withoutOld(field.leaf(at)).is(Op::Name);
  };
  const bool ample = (isWritten || width <= 2 || (isVariable(a) && isVariable(b))) &&
                     field.seen().variety(columns) >= kSamplesForHabit &&
                     Int{field.seen().count()} >= 5 * width;
  const auto report = [&](Position from, Position to, Int most) {
    if (most == 0 || most == -1) return;
    const Expr difference = binary(Op::Sub, field.leaf(from), field.leaf(to));
    const Expr holds = most > 0 ? binary(Op::Le, difference, model::integer(most))
                                : binary(Op::Ge, binary(Op::Sub, field.leaf(to), field.leaf(from)),
                                         model::integer(-most));
    field.report(Family::Difference, holds, {a, b}, ample ? "" : kTooFew);
  };
  report(a, b, gap.high);
  report(b, a, -gap.low);
}

void reportInequality(Field& field, Position a, Position b, logic::Interval gap) {
  // Only among a handful of values is it surprising that two never coincide.
  const bool crowded = field.type(a).isIntegral() && gap.high - gap.low <= kWidestWindow &&
                       field.variety() >= kSpareSamples &&
                       field.seen().count() >= 4 * kSamplesForHabit;
  field.report(Family::Inequality, binary(Op::Ne, field.leaf(a), field.leaf(b)), {a, b},
               crowded ? "" : "values of a wide range seldom coincide by chance");
}

void comparePair(Field& field, Position a, Position b) {
  const auto pair = field.seen().facts().pair(a, b);
  if (!pair || pair->min == pair->max || field.column(a).nanSeen || field.column(b).nanSeen ||
      !field.related(a, b)) {
    const bool floatsApart =
        pair && field.type(a).isFloat() && pair->min == pair->max && pair->min != 0;
    if (!floatsApart || !field.related(a, b)) return;
  }
  logic::Interval gap{pair->min, pair->max};
  if (gap.low < 0 && gap.high > 0 && !pair->equalSeen) reportInequality(field, a, b, gap);
  if (field.type(a).isPointer()) {
    // Only pointers into one array have an order, and those of one program run stay near.
    const Int size = field.type(a).pointeeSize;
    constexpr Int kLargestObject = Int{1} << 28U;
    const bool walked =
        field.survey().hints.orders(field.leaf(a), field.leaf(b)) ||
        (field.leaf(a) == model::old(field.leaf(b)) && size == 1 && field.survey().atLoop);
    if (size == 0 || size != field.type(b).pointeeSize || !walked || field.column(a).min == 0 ||
        field.column(b).min == 0 ||
        std::max(magnitude(gap.low), magnitude(gap.high)) > kLargestObject || gap.low % size != 0 ||
        gap.high % size != 0)
      return;
    gap = {gap.low / size, gap.high / size};
  }
  reportOrder(field, b, a, gap);
  reportOrder(field, a, b, {-gap.high, -gap.low});
  reportWindow(field, a, b, gap);
}

} // namespace

void findEqualities(Field& field) {
  for (Position at = 0; at < field.seen().meanings().size(); ++at) {
    const Position leader = field.leader(at);
    if (leader == at) continue;
    const bool varied = field.variety() >= kSpareSamples && field.seen().variety({&at, 1}) > 2;
    field.report(Family::Equality, binary(Op::Eq, field.leaf(at), field.leaf(leader)), {leader, at},
                 varied ? "" : kTooFew);
  }
}

void findLinearEqualities(Field& field) {
  std::vector<Expr> leaves;
  std::vector<Position> positions;
  for (const Position at : field.leading()) {
    if (field.isConstant(at) || field.type(at).isFloat()) continue;
    leaves.push_back(field.leaf(at));
    positions.push_back(at);
  }
  if (leaves.size() < 2) return;
  const Observation* whole = &field.seen();
  for (const auto& [output, fit] : fitsOf(Observation::join({&whole, 1}, leaves))) {
    std::vector<Position> columns{positions[output]};
    for (const Position input : fit.inputs) columns.push_back(positions[input]);
    if (restsOnLayout(field.seen(), fit, field.survey().hints)) continue;
    field.report(Family::Linear, withoutScale(fit.holds, field.seen().types()), columns,
                 doubtAboutLinear(field, fit, columns));
  }
}

void findExtrema(Field& field) {
  const summary::Facts& facts = field.seen().facts();
  for (const summary::Extremum& extremum : facts.extrema) {
    const std::vector columns{extremum.result, extremum.left, extremum.right};
    const auto gap = facts.pair(extremum.left, extremum.right);
    // If one side always wins, that is an equality.
    if (!gap || gap->min >= 0 || gap->max <= 0 ||
        std::ranges::any_of(columns, [&](Position at) { return field.leader(at) != at; }))
      continue;
    const Expr choice = model::call(extremum.isMax ? "max" : "min",
                                    {field.leaf(extremum.left), field.leaf(extremum.right)});
    const bool varied = field.seen().variety(columns) >= kSpareSamples + 3 &&
                        field.seen().variety({&extremum.result, 1}) > 3;
    field.report(Family::Extremum, binary(Op::Eq, field.leaf(extremum.result), choice), columns,
                 varied ? "" : kTooFew);
  }
}

void findOrders(Field& field) {
  const std::vector<Position>& leading = field.leading();
  for (std::size_t second = 1; second < leading.size(); ++second) {
    for (const Position first : std::span(leading).first(second)) {
      const model::Type& a = field.type(first);
      const model::Type& b = field.type(leading[second]);
      const auto isUnordered = [](const model::Type& type) {
        return type.kind == model::Type::Kind::Bool || type.kind == model::Type::Kind::Enum;
      };
      const bool unordered =
          (isUnordered(a) || isUnordered(b)) &&
          !field.survey().hints.orders(field.leaf(first), field.leaf(leading[second]));
      if (a.isPointer() == b.isPointer() && a.isFloat() == b.isFloat() && !unordered)
        comparePair(field, first, leading[second]);
    }
  }
}

} // namespace tacit::infer
