#include "logic/solver.h"
#include "model/evaluate.h"
#include "model/syntax.h"
#include "support/random_expr.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <map>

namespace tacit::logic {
namespace {

using model::Expr;
using model::parse;
using model::Type;
using Texts = std::vector<std::string>;

/// By the first letter: `u` is unsigned, `f` a double, `p` an `int *`, and `s` has three bits.
std::optional<Type> typeByInitial(const Expr& expr) {
  if (!expr.is(model::Op::Name)) return std::nullopt;
  switch (expr.text()[0]) {
  case 'u': return Type{.bits = 32, .isSigned = false};
  case 'f': return Type{.kind = Type::Kind::Float};
  case 'p': return Type{.kind = Type::Kind::Pointer, .pointeeSize = 4};
  case 's': return Type{.bits = 3};
  default: return std::nullopt;
  }
}

Solver& sharedSolver() {
  static Solver solver;
  solver.setTypes(typeByInitial);
  return solver;
}

std::vector<Expr> parsedAll(const Texts& texts) {
  std::vector<Expr> parsed;
  parsed.reserve(texts.size());
  for (const std::string& text : texts) parsed.push_back(parse(text));
  return parsed;
}

Answer ask(const Texts& premises, const std::string& conclusion) {
  return sharedSolver().implies(parsedAll(premises), parse(conclusion));
}

TEST(Solver, DecidesLinearClaims) {
  EXPECT_EQ(ask({"a < b", "b <= c"}, "a + 1 <= c"), Answer::Yes);
  EXPECT_EQ(ask({"a < b"}, "a + 2 <= b"), Answer::No);
  EXPECT_EQ(ask({"u != 0"}, "u > 0"), Answer::Yes);
  EXPECT_EQ(ask({"a != 0"}, "a > 0"), Answer::No);
  EXPECT_EQ(ask({"m == min(a, b)"}, "m <= a && m <= b"), Answer::Yes);
}

TEST(Solver, ForgetsPremisesThatAreGone) {
  Solver& solver = sharedSolver();
  const std::vector<Expr> premises = parsedAll({"a > 0", "b > a"});
  EXPECT_EQ(solver.implies(premises, parse("b > 1")), Answer::Yes);
  EXPECT_EQ(solver.implies(std::span(premises).first(1), parse("b > 1")), Answer::No);
  EXPECT_EQ(solver.implies(std::span(premises).last(1), parse("a > 0")), Answer::No);
}

TEST(Solver, KnowsHowCWrapsAndTruncates) {
  EXPECT_EQ(ask({"a == -7"}, "a / 2 == -3 && a % 2 == -1 && a >> 1 == -4"), Answer::Yes);
  EXPECT_EQ(ask({}, "(uint32_t)(u + 1) > u"), Answer::No);
  EXPECT_EQ(ask({"u < 100"}, "(uint32_t)(u + 1) > u"), Answer::Yes);
  EXPECT_EQ(ask({"(a & 0xf0) == 0xe0"}, "(a & 0x80) != 0"), Answer::Yes);
  EXPECT_EQ(ask({"a >= 0", "b > 0"}, "a % b < b && a * b >= 0"), Answer::Yes);
  EXPECT_EQ(ask({"p2 == p + 3"}, "p2 - p == 3 && (char *)p2 - (char *)p == 12"), Answer::Yes);
}

TEST(Solver, DoesNotTakeDoublesForReals) {
  EXPECT_EQ(ask({"f < f2", "f2 <= 1.5"}, "f < 2"), Answer::Yes);
  EXPECT_EQ(ask({"!(f < f2)"}, "f >= f2"), Answer::No);
  EXPECT_EQ(ask({}, "f == f"), Answer::No);
  EXPECT_EQ(ask({"f > 0"}, "f >= 1"), Answer::No);
  EXPECT_NE(ask({"f == f"}, "f + 1 > f"), Answer::Yes);
  EXPECT_NE(ask({"a < b"}, "(double)a < (double)b"), Answer::Yes);
  EXPECT_NE(ask({"f > 1e308"}, "f < INFINITY"), Answer::Yes);
}

TEST(Solver, KeepsTimesAndUnknownsApart) {
  EXPECT_EQ(ask({"old(a + b) == 3"}, "old(a) == 3 - old(b)"), Answer::Yes);
  EXPECT_EQ(ask({"i == j"}, "a[i] == a[j]"), Answer::Yes);
  EXPECT_EQ(ask({"i == old(i)"}, "a[i] == old(a[i])"), Answer::No);
  EXPECT_EQ(ask({"t == \"a\""}, "t != \"b\""), Answer::Yes);
  const Expr unknown = model::binary(model::Op::Gt, Expr(), model::integer(0));
  EXPECT_NE(sharedSolver().implies({&unknown, 1}, unknown), Answer::Yes);
}

TEST(Solver, InstantiatesQuantifiers) {
  const std::string positive = "forall(k, 0, n, a[k] > 0)";
  EXPECT_EQ(ask({positive, "0 <= i && i < n"}, "a[i] != 0"), Answer::Yes);
  EXPECT_EQ(ask({positive}, "forall(j, 1, n - 1, a[j] >= 0)"), Answer::Yes);
  EXPECT_EQ(ask({positive}, "!exists(j, 0, n, a[j] == 0)"), Answer::Yes);
  EXPECT_NE(ask({positive}, "forall(k, 0, n + 1, a[k] > 0)"), Answer::Yes);
  EXPECT_NE(ask({"forall(k, 0, 9, old(a[k]) == k)", "i == 3"}, "old(a[i]) == 3"), Answer::Yes);
}

TEST(Solver, FindsSmallRealWitnesses) {
  const auto found = sharedSolver().witness(parsedAll({"a * b == 12", "a > b", "b > 2"}));
  ASSERT_TRUE(found.has_value());
  using Values = std::map<Expr, Expr>;
  EXPECT_EQ(Values(found->begin(), found->end()),
            (Values{{parse("a"), parse("4")}, {parse("b"), parse("3")}}));
  EXPECT_FALSE(sharedSolver().witness(parsedAll({"f > 1", "f < 1.0000000000000002"})).has_value());
}

/// Over every value of the three-bit variables `s1` and `s2`.
bool isSatisfiable(const Expr& expr) {
  for (int state = 0; state < 64; ++state) {
    const auto values = [&](const Expr& part) -> std::optional<model::Value> {
      if (!part.is(model::Op::Name)) return std::nullopt;
      return Int{(part.text() == "s1" ? state / 8 : state % 8) - 4};
    };
    if (model::evaluateTruth(expr, values) == true) return true;
  }
  return false;
}

bool isSurelyLinear(const Expr& expr) {
  for (auto op = static_cast<int>(model::Op::Mul); op <= static_cast<int>(model::Op::BitXor); ++op)
    if (expr.contains(static_cast<model::Op>(op))) return false;
  return true;
}

RC_GTEST_PROP(Solver, AgreesWithBruteForce, ()) {
  const std::vector<Expr> leaves = parsedAll({"s1", "s2", "s1", "s2", "0", "1", "2", "-3", "5"});
  Solver& solver = sharedSolver();
  const Expr premise = test::randomArithmetic(leaves, 2);
  const Expr value = test::randomArithmetic(leaves, 3);
  for (int bound = -2; bound <= 2; ++bound) {
    const Expr conclusion{test::pickOp(model::Op::Lt, model::Op::Ne),
                          {value, model::integer(bound)}};
    const Expr refutation =
        model::binary(model::Op::And, premise, model::unary(model::Op::Not, conclusion));
    RC_LOG() << model::print(refutation) << '\n';
    const Answer answer = solver.implies({&premise, 1}, conclusion);
    if (answer != Answer::Undecided) RC_ASSERT(isSatisfiable(refutation) == (answer == Answer::No));
    if (isSurelyLinear(refutation)) RC_ASSERT(answer != Answer::Undecided);
  }
}

} // namespace
} // namespace tacit::logic
