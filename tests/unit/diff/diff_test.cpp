#include "diff/diff.h"
#include "model/evaluate.h"
#include "model/syntax.h"
#include "spec/text.h"
#include "support/random_expr.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

namespace tacit::diff {
namespace {

using enum Change::Verdict;

Comparison compared(const std::string& before, const std::string& after) {
  const std::string head = "tacit spec 1\nfunction f(x, p, &r)\n";
  return compare(spec::parseSpec(head + before, "old"), spec::parseSpec(head + after, "new"));
}

std::optional<Change::Verdict> verdictOf(const std::string& before, const std::string& after) {
  const Comparison comparison = compared(before, after);
  return comparison.changes.empty() ? std::nullopt : std::optional(comparison.changes[0].verdict);
}

TEST(Diff, SeesThroughRewording) {
  EXPECT_EQ(verdictOf("ensures when x < 0: return == -x\nensures when x >= 0: return == x",
                      "ensures return == max(x, -x)"),
            std::nullopt);
  EXPECT_EQ(verdictOf("requires x != 0\ntypes uint32_t x", "requires x > 0"), std::nullopt);
  EXPECT_EQ(
      verdictOf("requires x > 0\nensures when x != 0: return", "requires x > 0\nensures return"),
      std::nullopt);
  EXPECT_EQ(verdictOf("requires x == RED\ntypes enum RED = 1", "requires x == 1"), std::nullopt);
  EXPECT_EQ(verdictOf("reject requires x > 5", ""), std::nullopt);
}

TEST(Diff, NamesEachKindOfChange) {
  EXPECT_EQ(verdictOf("ensures return >= 0", "ensures return > 0"), Stronger);
  EXPECT_EQ(verdictOf("ensures return > 0", "ensures return >= 0"), Weaker);
  EXPECT_EQ(verdictOf("ensures return > 0", "ensures return < 9"), Changed);
  EXPECT_EQ(verdictOf("", "ensures return > 0"), Added);
  EXPECT_EQ(verdictOf("function g\nensures return > 0", ""), Removed);
  EXPECT_EQ(verdictOf("requires x > 0\ntypes double x", "requires x >= 1"), Stronger);
}

TEST(Diff, ReadsAGuardOnEntryAndAClaimOnExit) {
  EXPECT_EQ(verdictOf("ensures when p->n > 0: p->n == 0", "ensures when p->n > 0: p->n == -1"),
            Changed);
  EXPECT_EQ(verdictOf("ensures when r > 0: r == 0", "ensures when r > 0: r == -1"), Changed);
  EXPECT_EQ(verdictOf("ensures when p->n == 3: return == 3",
                      "ensures when p->n == 3: return == old(p->n)"),
            std::nullopt);
}

TEST(Diff, SeesAnotherValueInADetailOfTheSameCode) {
  const auto scaled = [](const std::string& outline, const std::string& value) {
    return "detail ensures when x == 1: r == " + value +
           "\nwhere $n is n after the loop\noutline " + outline + " t1 a1 c0";
  };
  EXPECT_EQ(verdictOf(scaled("s1", "1024 * $n"), scaled("s1", "1000 * $n")), Changed);
  EXPECT_EQ(verdictOf(scaled("s1", "1024 * $n"), scaled("s1", "$n << 10")), std::nullopt);
  EXPECT_EQ(verdictOf(scaled("s1", "1024 * $n"), scaled("s2", "$n")), std::nullopt);
  EXPECT_EQ(verdictOf(scaled("s1", "1024 * $n"), ""), std::nullopt);
}

TEST(Diff, CarriesRenamesFirst) {
  const auto read = [](const std::string& body) {
    return spec::parseSpec("tacit spec 1\n" + body, "t");
  };
  const Comparison comparison =
      compare(read("file a.c\nfunction f(a)\nsignature int f(int a)\nensures return == a"),
              read("rename function f to g\nfile b.c\nfunction g(b)\nsignature int g(int "
                   "b)\nensures b == return"));
  EXPECT_TRUE(comparison.changes.empty());
  EXPECT_EQ(comparison.unchanged, 1U);
}

RC_GTEST_PROP(Diff, AnExampleKeepsOneVersionAndBreaksTheOther, ()) {
  const int before = test::pickBetween(-40, 40);
  const int after = before + test::pickBetween(1, 3);
  const auto line = [](int factor) {
    return "ensures when p == 2: return == " + std::to_string(factor) + " * x";
  };
  const Example example =
      compared(line(before), line(after)).changes.at(0).lost.at(0).example.value();
  const auto holds = [&](const std::string& text) {
    return model::evaluateTruth(model::parse(text),
                                [&](const model::Expr& part) -> std::optional<model::Value> {
                                  for (const Values& values : {example.inputs, example.outputs})
                                    for (const auto& [variable, value] : values)
                                      if (variable == part) return value.value();
                                  return std::nullopt;
                                })
        .value();
  };
  RC_ASSERT(holds("p == 2 && x != 0 && return == x * " + std::to_string(after)));
  RC_ASSERT(example.outputs.size() == 1U);
}

} // namespace
} // namespace tacit::diff
