#include "infer/polynomials.h"
#include "model/evaluate.h"
#include "model/syntax.h"
#include "unit/infer/loop_rows.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <bit>
#include <random>

namespace tacit::infer {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

std::vector<std::string> confidentPolynomials(LoopRows& rows) {
  std::vector<std::string> lines;
  for (const PolynomialClaim& claim : inferPolynomials(rows.summary()).claims)
    if (claim.confident) lines.push_back(model::print(claim.holds));
  return lines;
}

TEST(Polynomials, FindsTheDegreeAndDropsAVariableThatAnotherDetermines) {
  LoopRows rows({"x", "y", "c"});
  for (std::int64_t y = 0, x = 0; y < 40; ++y, x += y * y * y * y * y) rows.add({x, y, y + 100});
  EXPECT_THAT(confidentPolynomials(rows),
              UnorderedElementsAre("c == y + 100",
                                   "12 * x == 2 * y * y * y * y * y * y + "
                                   "6 * y * y * y * y * y + 5 * y * y * y * y - y * y"));
}

TEST(Polynomials, PrintsNoConsequenceOfTheOthers) {
  LoopRows rows({"n", "square", "cube"});
  for (std::int64_t n = -30; n < 30; ++n) rows.add({n, n * n, n * n * n});
  EXPECT_THAT(confidentPolynomials(rows),
              UnorderedElementsAre("square == n * n", "cube == n * n * n"));
}

TEST(Polynomials, AVariableWithFewValuesSpoilsNothing) {
  LoopRows rows({"mode", "a", "b", "area"});
  for (std::int64_t i = 0; i < 900; ++i) rows.add({i % 3, i % 31, i % 29, (i % 31) * (i % 29)});
  EXPECT_THAT(confidentPolynomials(rows), ElementsAre("area == a * b"));
}

TEST(Polynomials, ThreePointsAreNoParabola) {
  LoopRows rows({"x", "y"});
  for (std::int64_t i = 0; i < 300; ++i) rows.add({i % 3, (i % 3) * (i % 3)});
  EXPECT_THAT(confidentPolynomials(rows), IsEmpty());
}

TEST(Polynomials, AFewLinesAreNoCurve) {
  LoopRows parallel({"unread", "column"});
  LoopRows crossing({"x", "y"});
  for (std::int64_t i = 0; i < 300; ++i) {
    parallel.add({(i % 2 == 0 ? 22 : 40) - (i / 2), i / 2});
    crossing.add({i, i % 2 == 0 ? i + 1 : 7 - i});
  }
  EXPECT_THAT(confidentPolynomials(parallel), IsEmpty());
  EXPECT_THAT(confidentPolynomials(crossing), IsEmpty());
}

TEST(Polynomials, FloatsCountUnlessACheckWouldRound) {
  const auto squares = [](double step) {
    LoopRows rows({"x", "y"}, {.kind = model::Type::Kind::Float});
    for (int i = 0; i < 50; ++i) {
      const double x = step * i;
      rows.add({std::bit_cast<std::int64_t>(x), std::bit_cast<std::int64_t>(x * x)});
    }
    return confidentPolynomials(rows);
  };
  EXPECT_THAT(squares(0.25), ElementsAre("y == x * x"));
  EXPECT_THAT(squares(0.1), IsEmpty());
}

TEST(Polynomials, SaysWhenItGaveUp) {
  LoopRows rows({"x", "y"});
  for (std::int64_t x = 0; x < 64; ++x) rows.add({x, x * x});
  summary::PointSummary hot = rows.summary();
  while (!hot.polynomials.gaveUp())
    hot.polynomials.merge(summary::PolynomialFacts(hot.polynomials));
  EXPECT_THAT(inferPolynomials(hot).claims, IsEmpty());
  EXPECT_THAT(inferPolynomials(hot).notes, ElementsAre(HasSubstr("more than 4,194,304 samples")));
}

RC_GTEST_PROP(Polynomials, RandomRowsYieldNothingConfident, (std::uint32_t seed)) {
  std::mt19937 random(seed);
  LoopRows rows({"a", "b", "c"});
  const unsigned range = 10 + (random() % 100);
  const auto any = [&] { return static_cast<std::int64_t>(random() % range); };
  for (unsigned count = 1 + (random() % 60); count > 0; --count) rows.add({any(), any(), any()});
  RC_ASSERT(confidentPolynomials(rows).empty());
}

RC_GTEST_PROP(Polynomials, WhatIsClaimedEvaluatesToTrue, (std::uint32_t seed)) {
  std::mt19937 random(seed);
  const auto small = [&] { return static_cast<std::int64_t>(random() % 41) - 20; };
  const std::array weights{small(), small(), small()};
  const auto rowAt = [&](std::int64_t a, std::int64_t b) {
    return std::vector{a, b, (a * a * b) + (weights[0] * a * b) + (weights[1] * b) + weights[2]};
  };
  LoopRows rows({"a", "b", "c"});
  for (int i = 0; i < 120; ++i) rows.add(rowAt(small(), small()));

  const std::vector<std::string> lines = confidentPolynomials(rows);
  RC_ASSERT(lines.size() == 1U);
  const auto unseen = rowAt(1234, -567);
  const auto lookUp = [&](const model::Expr& name) -> std::optional<model::Value> {
    return Int{unseen.at(name.text().at(0) - 'a')};
  };
  RC_ASSERT(model::evaluateTruth(model::parse(lines[0]), lookUp).value_or(false));
}

} // namespace
} // namespace tacit::infer
