// The families over one value.
#include "infer/confidence.h"
#include "infer/families.h"

namespace tacit::infer {
namespace {

using model::Expr;
using model::Op;
using Kind = model::Type::Kind;

constexpr std::size_t kMostListedNumbers = 3;
constexpr std::size_t kMostListedNames = 4;
/// This many of the sample rows on one extreme of a wide range is a clamp, not chance.
constexpr std::size_t kPileUp = 5;

bool isNaturalLimit(const Field& field, Position at, Int value) {
  if (!field.type(at).isFloat()) return magnitude(value) <= 1;
  const double real = summary::floatOfOrdered(value);
  return real == 0 || real == 1 || real == -1;
}

std::size_t samplesAt(const Field& field, Position at, Int value) {
  const Expr wanted = field.literal(at, value);
  std::size_t hits = 0;
  for (std::size_t row = 0; row < field.seen().facts().samples.size(); ++row)
    hits += field.seen().sampleValue(row, at) == wanted ? 1 : 0;
  return hits;
}

bool isHabit(const Field& field) {
  return field.variety() >= kSamplesForHabit && field.seen().count() >= 2 * kSamplesForHabit;
}

constexpr std::string_view kExpectsMore = "the code provides for a value that the tests never gave";

/// Whether the code assigns, returns or tests for a constant that the claim would rule out.
template <typename Predicate>
bool expectsOther(const Field& field, Position at, Predicate isRuledOut) {
  return !field.type(at).isFloat() &&
         std::ranges::any_of(field.survey().hints.constantsOf(field.leaf(at)), isRuledOut);
}

/// Of a claim that lists every value.
std::string_view doubtAboutValues(const Field& field, Position at, bool allCommon) {
  const std::vector<Int>& values = field.column(at).values;
  if (!isHabit(field) || !allCommon) return kTooFew;
  return expectsOther(field, at,
                      [&](Int constant) { return !std::ranges::binary_search(values, constant); })
             ? kExpectsMore
             : "";
}

/// A few sizes in a field, which the code does not name, are those of the tests' files.
bool listsTestData(const Field& field, Position at) {
  const auto isStrange = [&](Int value) {
    return magnitude(value) > Int{kMostListedNumbers} && !field.survey().hints.mentions(value);
  };
  return !field.survey().imported && field.type(at).kind == Kind::Integer &&
         logic::withoutOld(field.leaf(at)).is(Op::Member) &&
         std::ranges::any_of(field.column(at).values, isStrange);
}

bool isSpreadEvenly(const Field& field, Position at) {
  const summary::ColumnFacts& column = field.column(at);
  const Int expected = std::min<Int>((column.max - column.min) / 2, kSamplesForHabit + 2);
  return column.values.empty() && Int{field.seen().variety({&at, 1})} >= expected;
}

std::string_view doubtAboutBound(const Field& field, Position at, Int bound, Int outward) {
  const summary::ColumnFacts& column = field.column(at);
  const bool isWide = column.values.empty();
  if (field.variety() < kSpareSamples || (!isWide && (column.values.size() < 3 || !isHabit(field))))
    return kTooFew;
  // A constant one step beyond may be the end of a range, and -1 or 1 a mere increment.
  if (expectsOther(field, at, [&](Int constant) {
        return magnitude(constant) > 1 && (constant - bound) * outward > 1;
      }))
    return kExpectsMore;
  // Zero is a natural floor, and -1 a natural "none", but nothing makes them a ceiling of a count.
  if (isNaturalLimit(field, at, bound) && (isWide || outward < 0)) return {};
  const CodeHints& hints = field.survey().hints;
  const bool isWritten = field.type(at).isIntegral() && magnitude(bound) > 2 &&
                         (hints.relates(field.leaf(at), model::integer(bound)) ||
                          hints.relates(field.leaf(at), model::integer(bound + outward)));
  const std::size_t hits = samplesAt(field, at, bound);
  if (isWritten && isHabit(field)) return {};
  // Callers repeat their largest input, so a pile-up speaks only for a result.
  if (isWide && hits >= kPileUp && field.leaf(at) == model::returned() &&
      field.seen().variety({&at, 1}) > summary::kMaxValues + 1)
    return {};
  return "merely the most extreme value in the tests";
}

} // namespace

void findConstants(Field& field) {
  for (const Position at : field.leading()) {
    const Int value = field.column(at).min;
    if (!field.isConstant(at)) continue;
    if (field.type(at).isPointer() && value != 0) {
      // An address changes from run to run. An identity in another tool's trace at least repeats.
      if (field.type(at).pointeeSize == 0 && field.survey().imported)
        field.report(Family::Constant, binary(Op::Eq, field.leaf(at), model::integer(value)), {at},
                     "one object was seen, but its identity is no part of a contract");
      continue;
    }
    field.report(Family::Constant, binary(Op::Eq, field.leaf(at), field.literal(at, value)), {at},
                 doubtAboutValues(field, at, true));
  }
}

void findValueSets(Field& field) {
  for (const Position at : field.leading()) {
    const summary::ColumnFacts& column = field.column(at);
    const model::Type& type = field.type(at);
    const std::size_t size = column.values.size();
    const bool isNamed = type.kind == Kind::Enum || type.kind == Kind::Char;
    if (size < 2 || size > (isNamed ? kMostListedNames : kMostListedNumbers) || type.isPointer() ||
        column.nanSeen || type.kind == Kind::Bool || type.bits == 1)
      continue;
    if (type.enumerators && size >= type.enumerators->size()) continue;
    std::vector<Expr> choices;
    bool allCommon = true;
    for (const Int value : column.values) {
      choices.push_back(binary(Op::Eq, field.leaf(at), field.literal(at, value)));
      const bool isStatus = field.leaf(at) == model::returned() && isNaturalLimit(field, at, value);
      allCommon = allCommon && (isStatus || samplesAt(field, at, value) >= 2);
    }
    // While some value is rare, a further one may yet turn up.
    field.report(Family::ValueSet, model::disjunction(choices), {at},
                 listsTestData(field, at) ? "the code does not name these values"
                                          : doubtAboutValues(field, at, allCommon));
  }
}

void findNonZero(Field& field) {
  for (const Position at : field.leading()) {
    const summary::ColumnFacts& column = field.column(at);
    const bool isPointer = field.type(at).isPointer();
    if (column.zeroSeen || field.leaf(at) == model::name("this") ||
        (!isPointer && (column.min > 0 || column.max < 0)))
      continue;
    // Among n values spread over r, zero is missed by chance with probability (1 - 1/r)^n ; ask for
    // n = 10r.
    const bool likely = isPointer ? field.variety() >= kSpareSamples
                                  : field.type(at).isIntegral() && isHabit(field) &&
                                        isSpreadEvenly(field, at) &&
                                        Int{field.seen().count()} >= 10 * (column.max - column.min);
    field.report(Family::NonZero, binary(Op::Ne, field.leaf(at), field.literal(at, 0)), {at},
                 likely ? "" : kTooFew);
  }
}

void findBounds(Field& field) {
  for (const Position at : field.leading()) {
    const summary::ColumnFacts& column = field.column(at);
    const model::Type& type = field.type(at);
    if (type.isPointer() || field.isConstant(at) || column.nanSeen) continue;
    const auto report = [&](Op op, Int bound, Int outward) {
      const bool isPositive = type.isIntegral() && op == Op::Ge && bound == 1;
      const Expr holds = isPositive ? binary(Op::Gt, field.leaf(at), model::integer(0))
                                    : binary(op, field.leaf(at), field.literal(at, bound));
      field.report(Family::Bound, holds, {at}, doubtAboutBound(field, at, bound, outward));
    };
    const Int infinity = summary::orderedFloat(__builtin_inf());
    if (column.min > (type.isFloat() ? -infinity : type.lowest())) report(Op::Ge, column.min, -1);
    if (column.max < (type.isFloat() ? infinity : type.highest())) report(Op::Le, column.max, 1);
  }
}

void findCongruences(Field& field) {
  for (const Position at : field.leading()) {
    const summary::ColumnFacts& column = field.column(at);
    const std::size_t size = column.values.size();
    if (!field.type(at).isIntegral() || column.modulus < 2 || (size > 0 && size <= 3)) continue;
    const Int rest = ((column.min % column.modulus) + column.modulus) % column.modulus;
    // `%` keeps the sign of a negative value.
    const bool shift = column.min < 0 && rest != 0;
    const Expr value =
        shift ? binary(Op::Sub, field.leaf(at), model::integer(rest)) : field.leaf(at);
    // People favour round numbers, so evenness needs more evidence than chance alone would ask.
    const std::size_t needed =
        column.modulus == 2 || column.modulus % 5 == 0 ? kSamplesForHabit : kSpareSamples + 1;
    const bool isAlignment =
        rest == 0 && column.modulus > 2 && (column.modulus & (column.modulus - 1)) == 0;
    const bool isMeant = !logic::withoutOld(field.leaf(at)).is(Op::Member) || isAlignment ||
                         field.survey().hints.mentions(column.modulus);
    const Expr remainder = binary(Op::Rem, value, model::integer(column.modulus));
    field.report(Family::Congruence, binary(Op::Eq, remainder, model::integer(shift ? 0 : rest)),
                 {at},
                 field.seen().variety({&at, 1}) < needed ? kTooFew
                 : isMeant                               ? ""
                           : "it reflects how the field happened to grow");
  }
}

} // namespace tacit::infer
