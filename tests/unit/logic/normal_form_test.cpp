#include "logic/literals.h"
#include "logic/simplify.h"
#include "model/evaluate.h"
#include "model/syntax.h"

#include <gtest/gtest.h>
#include <rapidcheck.h>

namespace tacit::logic {
namespace {

using model::Expr;
using model::Op;
using model::parse;

std::optional<model::Type> sampleTypes(const Expr& leaf) {
  using Kind = model::Type::Kind;
  if (!leaf.is(Op::Name) || leaf.text() == "table") return std::nullopt;
  if (leaf.text() == "p" || leaf.text() == "q")
    return model::Type{.kind = Kind::Pointer, .pointeeSize = 4};
  if (leaf.text() == "x" || leaf.text() == "y") return model::Type{.kind = Kind::Float};
  if (leaf.text() == "letter") return model::Type{.kind = Kind::Char, .bits = 8};
  return model::Type{.bits = 32, .isSigned = leaf.text() != "size"};
}

std::string simplified(std::string_view text) {
  return model::print(simplify(parse(text), sampleTypes));
}

/// Each of `conditions` is assumed, or denied if it starts with `!`.
std::string conjoined(std::initializer_list<std::string_view> conditions, bool nans = false) {
  Subjects subjects(sampleTypes, [nans](const Expr&) { return nans; });
  Cube cube;
  for (const std::string_view text : conditions) cube.require(subjects.literal(parse(text), true));
  return model::print(subjects.render(cube));
}

Expr randomSum(int depth) {
  const int choice = *rc::gen::inRange(0, depth == 0 ? 3 : 9);
  if (choice == 0) return model::integer(*rc::gen::inRange(-300, 300));
  if (choice < 3) return model::name(choice == 1 ? "a" : "b");
  if (choice == 3) return unary(Op::Negate, randomSum(depth - 1));
  if (choice < 6)
    return model::cast(*rc::gen::element<std::string>("int8_t", "uint8_t", "uint32_t"),
                       randomSum(depth - 1));
  return binary(*rc::gen::element(Op::Add, Op::Sub, Op::Mul), randomSum(depth - 1),
                randomSum(depth - 1));
}

model::Environment randomInputs() {
  const Int a = *rc::gen::inRange(-200, 200);
  const Int b = *rc::gen::inRange(-200, 200);
  return [a, b](const Expr& leaf) -> std::optional<model::Value> {
    if (!leaf.is(Op::Name)) return std::nullopt;
    return leaf.text() == "a" ? a : b;
  };
}

TEST(Simplify, CollectsSums) {
  EXPECT_EQ(simplified("(a + 1) + (b - a) * 2 + 4"), "2 * b - a + 5");
  EXPECT_EQ(simplified("3 - (a + 1)"), "2 - a");
}

TEST(Simplify, GivesAPlaceOneSpelling) {
  EXPECT_EQ(simplified("*(p + a + 1)"), "p[a + 1]");
  EXPECT_EQ(simplified("(p + 1)[-1]"), "*p");
  EXPECT_EQ(simplified("*table"), "table[0]");
  EXPECT_EQ(simplified("*(&table[a] + 2)"), "table[a + 2]");
}

TEST(Simplify, KeepsADistanceBetweenPointersWhole) {
  EXPECT_EQ(simplified("2 * (p + 1 - q)"), "2 * (p - q) + 2");
}

TEST(Simplify, LeavesFloatArithmeticAsWritten) { EXPECT_EQ(simplified("x + y - x"), "x + y - x"); }

TEST(Simplify, KeepsOnlyTheOuterCast) {
  EXPECT_EQ(simplified("(uint32_t)((uint32_t)(a + b) + 1)"), "(uint32_t)(a + b + 1)");
  EXPECT_EQ(simplified("(uint32_t)((uint8_t)a + 1)"), "(uint32_t)((uint8_t)a + 1)");
}

TEST(Simplify, PreservesEveryValue) {
  EXPECT_TRUE(rc::check([] {
    const Expr sum = randomSum(3);
    RC_ASSERT(model::evaluateTruth(binary(Op::Eq, sum, simplify(sum, sampleTypes)), randomInputs())
                  .value());
  }));
}

TEST(Literals, JoinConditionsOnOneSubject) {
  EXPECT_EQ(conjoined({"a <= b", "!(b > a)"}), "a == b");
  EXPECT_EQ(conjoined({"a < 10", "a < 5", "a != 7"}), "a < 5");
  EXPECT_EQ(conjoined({"letter >= '0'", "!(letter > '9')"}), "letter >= '0' && letter <= '9'");
  EXPECT_EQ(conjoined({"size > 0", "size != 0"}), "size != 0");
  EXPECT_EQ(conjoined({"a > 3", "a < 2"}), "false");
  EXPECT_EQ(conjoined({"p"}), "p != NULL");
}

TEST(Literals, FlipAFloatComparisonOnlyWithoutNan) {
  EXPECT_EQ(conjoined({"!(x < y)"}), "x >= y");
  EXPECT_EQ(conjoined({"!(x < y)"}, true), "!(x < y)");
}

TEST(Literals, RenderWhatTheyWereGiven) {
  EXPECT_TRUE(rc::check([] {
    Subjects subjects(sampleTypes, [](const Expr&) { return false; });
    Cube cube;
    std::vector<Expr> conditions;
    for (int count = *rc::gen::inRange(1, 4); count > 0; --count) {
      const Op op = *rc::gen::element(Op::Lt, Op::Le, Op::Gt, Op::Ge, Op::Eq, Op::Ne);
      conditions.push_back(binary(op, randomSum(1), randomSum(1)));
      cube.require(subjects.literal(conditions.back(), true));
    }
    const model::Environment inputs = randomInputs();
    RC_ASSERT(model::evaluateTruth(subjects.render(cube), inputs).value() ==
              model::evaluateTruth(model::conjunction(conditions), inputs).value());
  }));
}

} // namespace
} // namespace tacit::logic
