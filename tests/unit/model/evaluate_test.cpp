#include "model/evaluate.h"
#include "model/syntax.h"
#include "support/random_expr.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <map>

namespace tacit::model {
namespace {

using Recorded = std::map<std::string, Value>;

Elements elementsOf(std::initializer_list<Int> values) { return {values.begin(), values.end()}; }

std::optional<bool> truthIn(const Recorded& recorded, const Expr& expr) {
  return evaluateTruth(expr, [&](const Expr& part) -> std::optional<Value> {
    const auto found = recorded.find(print(part));
    return found == recorded.end() ? std::nullopt : std::optional(found->second);
  });
}

void expectAll(std::optional<bool> expected, std::initializer_list<const char*> texts,
               const Recorded& recorded = {}) {
  for (const char* text : texts) EXPECT_EQ(truthIn(recorded, parse(text)), expected) << text;
}

TEST(Evaluate, FollowsC) {
  expectAll(true, {"-7 / 2 == -3", "-7 % 2 == -1", "-7 >> 1 == -4", "(-1 & 0xff) == 255",
                   "(uint8_t)-1 == 255", "(int8_t)200 == -56", "(uint3_t)9 == 1", "(bool)256 == 1",
                   "(unsigned long)-1 == 18446744073709551615", "(int)-2.9 == -2",
                   "min(3, 1, 2) == 1", "(float)0.1 == 0.1f", "(float)0.1 != 0.1",
                   "(float)16777217 == 16777216", "NAN != NAN", "!(NAN < 1)", "1 / 2.0 == 0.5"});
}

TEST(Evaluate, IsUnboundedOnTheWay) {
  expectAll(true, {"(1 << 200) >> 199 == 2", "(uint128_t)-1 == (1 << 128) - 1",
                   "(int64_t)((1 << 130) - 1) == -1", "-(1 << 127) / -1 == 1 << 127",
                   "-(1 << 200) % 7 == -4", "~(1 << 150) < 0"});
  EXPECT_FALSE(evaluate(parse("1 << 127"), {}).has_value());
}

TEST(Evaluate, LeavesTheUndefinedUnchecked) {
  expectAll(std::nullopt, {"1 / 0", "1 % 0", "1 << -1", "1 << 1000000000", "absent == absent",
                           "(int)1e30", "(int)NAN", "absent && 1", "absent || 0"});
  expectAll(true,
            {"1 || absent", "absent || 1", "!(absent && 0)", "!(0 && 1 / 0)", "1 ? 2 : absent"});
}

TEST(Evaluate, ScalesPointers) {
  expectAll(true,
            {"p + 3 == q", "q - p == 3", "&p[3] == q", "1 + p < q", "p != NULL",
             "(char *)q - (char *)p == 12"},
            {{"p", Address{1000, 4}}, {"q", Address{1012, 4}}});
}

TEST(Evaluate, ReadsSequencesAtTheRightTime) {
  const Recorded recorded = {{"a", Address{64, 4}},
                             {"n", Int{3}},
                             {"old(n)", Int{2}},
                             {"old(old(n))", Int{7}},
                             {"elements(a)", elementsOf({1, 2, 3})},
                             {"elements(old(a))", elementsOf({3, 2, 1})},
                             {"elements(s)", elementsOf({'h', 0xe9})},
                             {"elements(head, value)", elementsOf({5, 6})},
                             {"t[1].key", Int{9}}};
  expectAll(true,
            {"forall(k, 0, n, a[k] == old(a[2 - k]))", "old(a[n]) == 1", "old(n + old(n)) == 9",
             "exists(k, 0, len(a), a[k] == 3)", "forall(k, 0, 0, absent)", "*a == 1",
             "strlen(s) == 2", R"(s == "h\351")", "strcmp(s, \"ha\") > 0", "head[n - 2].value == 6",
             "exists(k, 0, 1, t[k + 1].key == 9)", "forall(k, 0, 1, forall(k, 2, n, a[k] == 3))"},
            recorded);
  expectAll(std::nullopt, {"a[3]", "a[-1]", "forall(k, 0, 4, a[k] > 0)"}, recorded);
  expectAll(false, {"forall(k, 0, 4, a[k] < 2)"}, recorded);
}

RC_GTEST_PROP(Evaluate, WideArithmeticKeepsTheLaws, (std::int64_t a, std::int64_t b)) {
  RC_PRE(b != 0);
  const Recorded recorded = {{"a", Int{a} * INT64_MAX}, {"b", Int{b}}};
  for (const char* law :
       {"a * a * b / b == a * a", "a * a * a / b * b + a * a * a % b == a * a * a",
        "(a * a | b) + (a * a & b) == a * a + b",
        "(uint64_t)(a * a) == (uint64_t)((uint64_t)a * (uint64_t)a)"})
    RC_ASSERT(truthIn(recorded, parse(law)).value_or(false));
}

RC_GTEST_PROP(Evaluate, PrintingKeepsTheMeaningOfNegativeLiterals, ()) {
  const Expr expr = test::randomArithmetic({name("x"), integer(-1), integer(-16), integer(3)}, 4);
  const Expr same = binary(Op::Eq, expr, parse(print(expr)));
  const Recorded recorded = {{"x", Int{test::pickBetween(-9, 9)}}};
  RC_ASSERT(truthIn(recorded, same).value_or(false) == truthIn(recorded, expr).has_value());
}

} // namespace
} // namespace tacit::model
