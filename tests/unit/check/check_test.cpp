#include "check/breaches.h"
#include "check/machine.h"
#include "model/syntax.h"
#include "support/random_expr.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <bit>

namespace tacit::check {
namespace {

using model::Expr;
using model::Word;
using Kind = model::Type::Kind;

/// `f(int64_t a, uint64_t b, double x, int32_t *p, int32_t *q, int8_t gone)`, with `p[0..2]`.
model::Point samplePoint() {
  model::Point point{.name = "f", .byValue = {"a", "b", "x", "p", "q", "gone"}, .flagBits = 1};
  const model::Type pointer{.kind = Kind::Pointer, .isSigned = false, .pointeeSize = 4};
  point.columns = {{.meaning = model::name("a")},
                   {.meaning = model::name("b"), .type = {.isSigned = false}},
                   {.meaning = model::name("x"), .type = {.kind = Kind::Float}},
                   {.meaning = model::name("p"), .type = pointer},
                   {.meaning = model::name("q"), .type = pointer},
                   {.meaning = model::name("gone"), .absentBit = 0},
                   {.meaning = model::parse("len(p)")}};
  point.fixedColumns = point.columns.size();
  point.sequences = {
      {.object = model::name("p"), .length = 6, .element = {.bits = 32}, .width = 4}};
  return point;
}

std::vector<Word> sampleRow(Word a, Word b, double x) {
  return {a, b, std::bit_cast<Word>(x), 4096, 4108, 0, 3, 0x00000005'fffffffe, 9};
}

Truth truthOn(const Expr& claim, const std::vector<Word>& row) {
  const model::Point point = samplePoint();
  const RouteKey key{.words = {1}};
  const logic::Trace trace = traceOf(point, key).value();
  Compiler compiler(point, trace, key.words, true);
  const NodeId node = compiler.builder().truth(compiler.compile(claim, Moment::Entry));
  return Machine(compiler.builder().program(), point, key.words, row).truthOf(node);
}

Truth truthOn(const std::string& claim) {
  return truthOn(model::parse(claim), sampleRow(-3, ~0UL, 0.5));
}

RC_GTEST_PROP(Machine, AgreesWithTheModel, ()) {
  const std::vector<Word> edges = {0, 1, 2, 7, 63, 64, ~0UL, 1UL << 63U, (1UL << 63U) - 1};
  const std::vector<Word> row = sampleRow(test::pickFrom(edges), test::pickFrom(edges), 0);
  const std::vector<Expr> leaves = {model::name("a"),  model::name("b"),   model::name("gone"),
                                    model::integer(0), model::integer(-1), model::integer(kIntMax),
                                    model::name("a"),  model::name("b"),   model::integer(kIntMin)};
  const Expr claim = binary(test::pickOp(model::Op::Lt, model::Op::Ne),
                            test::randomArithmetic(leaves, 4), test::randomArithmetic(leaves, 2));
  const auto expected = model::evaluateTruth(claim, [&](const Expr& leaf) {
    if (leaf == model::name("a")) return std::optional<model::Value>(model::Type{}.decode(row[0]));
    return leaf == model::name("b") ? std::optional<model::Value>(Int{row[1]}) : std::nullopt;
  });
  RC_LOG() << model::print(claim);
  RC_ASSERT(truthOn(claim, row) == (!expected ? Truth::Unknown : static_cast<Truth>(*expected)));
}

TEST(Machine, KnowsRealsPointersAndSequences) {
  for (const char* claim :
       {"x * a == -1.5", "(int32_t)(x * 5) == 2", "q - p == 3", "p + 3 == q", "&p[3] == q",
        "b * b * b / b / b == b", "p[0] == -2 && *p == -2 && p[2] == 9",
        "forall(k, 0, len(p) - 1, p[k] < p[k + 1])", "exists(k, 0, len(p), p[k] == 5)",
        "forall(i, 0, 2, exists(j, 0, 3, p[j] > p[i]))"}) {
    EXPECT_EQ(truthOn(claim), Truth::True) << claim;
    EXPECT_EQ(truthOn(std::string("!(") + claim + ')'), Truth::False) << claim;
  }
}

TEST(Machine, LeavesUndecidedOnlyWhatAnAbsentValueCouldChange) {
  for (const char* claim :
       {"gone == gone", "p[3] == 0", "a / 0 == 1", "gone && a < 0", "a > 0 || gone"})
    EXPECT_EQ(truthOn(claim), Truth::Unknown) << claim;
  EXPECT_EQ(truthOn("gone && a > 0"), Truth::False);
  EXPECT_EQ(truthOn("gone || a < 0"), Truth::True);
}

TEST(Machine, DoesNotTakeANanForOrdered) {
  const std::vector<Word> row = sampleRow(0, 0, std::numeric_limits<double>::quiet_NaN());
  EXPECT_EQ(truthOn(model::parse("x == x"), row), Truth::False);
  EXPECT_EQ(truthOn(model::parse("!(x < 1) && !(x >= 1)"), row), Truth::True);
}

TEST(Machine, ReadsNothingOfATailThatIsCutShort) {
  std::vector<Word> row = sampleRow(0, 0, 0);
  row.pop_back();
  EXPECT_EQ(truthOn(model::parse("p[0] == 9"), row), Truth::Unknown);
}

std::string stackOf(const Breach& breach) {
  std::string names;
  for (const Frame& frame : breach.stack) names += frame.name + ' ';
  return names;
}

TEST(Breaches, TakeTheirCallersFromTheirOwnThread) {
  Breaches breaches;
  const Breach& breach =
      breaches.add({1, 2, 1}, {.kind = model::Point::Kind::Loop, .name = "inner"}, false, {});
  breaches.follow({2, 0, 2}, {.name = "other_thread"});
  breaches.follow({1, 3, 3}, {.name = "callee"});
  breaches.follow({1, 2, 4}, {.name = "inner"});
  breaches.follow({1, 2, 5}, {.name = "sibling"});
  breaches.follow({1, 1, 6}, {.name = "outer"});
  breaches.follow({1, 0, 7}, {.name = "main"});
  EXPECT_EQ(stackOf(breach), "inner outer main ");
  EXPECT_EQ(breaches.watchedDepth(1), 0U);
}

TEST(Breaches, PutABadCallBeforeWhatWentWrongInsideIt) {
  Breaches breaches;
  const Breach& before = breaches.add({1, 1, 1}, {.name = "earlier"}, false, {});
  const Breach& inside = breaches.add({1, 2, 2}, {.name = "callee"}, false, {});
  breaches.follow({1, 1, 3}, {.name = "caller"});
  const Breach& onExit = breaches.add({1, 1, 3}, {.name = "caller"}, false, {});
  const Breach& onEntry = breaches.add({1, 1, 3}, {.name = "caller"}, true, {});
  EXPECT_LT(before.order, onEntry.order);
  EXPECT_LT(onEntry.order, inside.order);
  EXPECT_LT(inside.order, onExit.order);
}

} // namespace
} // namespace tacit::check
