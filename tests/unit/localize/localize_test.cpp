#include "base/error.h"
#include "localize/gatherer.h"
#include "localize/paths.h"
#include "localize/symptoms.h"

#include <random>
#include <set>

#include <gmock/gmock.h>

namespace tacit::localize {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;

constexpr std::uint32_t kConditions = 3;

/// An entry, and then the two outcomes of each condition.
SiteTablePtr inventedTable() {
  model::SiteTable table{.files = {{"/src/a.c", ""}}, .functions = {{.name = "f", .symbol = "f"}}};
  table.sites.push_back({.kind = model::Site::Kind::Entry});
  for (std::uint32_t step = 0; step < 2 * kConditions; ++step)
    table.sites.push_back({.kind = model::Site::Kind::Branch,
                           .ordinal = step,
                           .line = 1 + (step / 2),
                           .index = step % 2});
  return std::make_shared<const model::SiteTable>(table);
}

using Steps = std::vector<SiteId>;

/// Logs as the runtime does: only the histories that are new.
RunTrace traceOf(const Steps& steps) {
  static const SiteTablePtr table = inventedTable();
  RunTrace trace{.modules = {{0, table}}, .sites = static_cast<std::uint32_t>(table->sites.size())};
  std::set<wire::Word> seen;
  wire::Word history = 0;
  for (const SiteId step : steps) {
    const wire::Word next = wire::nextHistory(history, wire::stepCode(step));
    if (seen.insert(next).second) trace.entries.push_back({step, history, next});
    history = next;
  }
  return trace;
}

void addRun(Gatherer& gatherer, const Steps& steps, bool failed) {
  gatherer.add("run", failed ? "it failed" : "", traceOf(steps), RowKeeper(false));
}

Steps randomSteps(std::mt19937& random) {
  Steps steps(1 + (random() % 60));
  for (SiteId& step : steps) step = 1 + (random() % (random() % 4 == 0 ? 2 * kConditions : 2));
  return steps;
}

using Counts = std::map<Steps, Runs>;

Counts countsIn(const PathTree& tree) {
  Counts counts;
  for (NodeId id = 1; id < tree.nodes().size(); ++id) counts[tree.stepsOf(id)] = tree[id].executed;
  return counts;
}

TEST(PathTree, CountsEverySubpathOnceForEachRunHoweverTheRunsAreSplit) {
  std::mt19937 random(6);
  Counts expected;
  Gatherer whole;
  std::array<Gatherer, 3> parts;
  for (int run = 0; run < 90; ++run) {
    const Steps steps = randomSteps(random);
    const bool failed = random() % 3 == 0;
    std::set<Steps> subpaths;
    for (auto first = steps.begin(); first != steps.end(); ++first)
      for (auto last = first; last != steps.end() && last - first < wire::kPathSteps; ++last)
        subpaths.emplace(first, last + 1);
    for (const Steps& subpath : subpaths) expected[subpath].count(failed);
    addRun(whole, steps, failed);
    addRun(parts.at(random() % parts.size()), steps, failed);
  }
  Evidence merged;
  for (const Gatherer& part : parts) mergeEncoded(merged, encode(part.evidence()));
  EXPECT_EQ(countsIn(whole.evidence().tree), expected);
  EXPECT_EQ(countsIn(merged.tree), expected);
  EXPECT_EQ(merged.totals(), whole.evidence().totals());
}

TEST(PathTree, DoesNotGrowWithTheLengthOfARun) {
  const auto sizeAfter = [](std::size_t rounds) {
    Steps steps;
    for (std::size_t i = 0; i < rounds; ++i) steps.insert(steps.end(), {2, 3, 6});
    Gatherer gatherer;
    addRun(gatherer, steps, true);
    return encode(gatherer.evidence()).size();
  };
  EXPECT_EQ(sizeAfter(10), sizeAfter(10'000));
}

TEST(Evidence, ThatIsCutOrAlteredIsRejectedOrCanBeRanked) {
  std::mt19937 random(7);
  Gatherer gatherer;
  for (int run = 0; run < 3; ++run) addRun(gatherer, {1, 4, 5, SiteId(1 + run)}, run == 0);
  const std::string bytes = encode(gatherer.evidence());
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    Evidence cut;
    EXPECT_THROW(mergeEncoded(cut, bytes.substr(0, size)), Error) << size;
    std::string altered = bytes;
    altered[size] = static_cast<char>(random() % 9);
    try {
      Evidence evidence;
      mergeEncoded(evidence, altered);
      const Scene scene(evidence, {});
      EXPECT_GE(Symptoms(scene).best(), 0);
      EXPECT_LT(rankPaths(scene, wire::kPathSteps).size(), evidence.tree.nodes().size());
    } catch (const Error&) {
      continue;
    }
  }
}

TEST(Paths, ScoreAsInTheWorkedExample) {
  for (const auto& [passed, increase, importance] :
       {std::tuple(64U, 0.298, 0.460), {71, 0.274, 0.430}, {80, 0.247, 0.396}}) {
    const PathScores scores = scoresOf({424, 40}, {passed, 40}, 40);
    EXPECT_THAT(scores.increase, DoubleNear(increase, 0.0005));
    EXPECT_THAT(scores.importance, DoubleNear(importance, 0.0005));
  }
}

TEST(Paths, HaveASensitivityWithOneFailingRun) {
  EXPECT_EQ(scoresOf({9, 1}, {0, 1}, 1).sensitivity, 1);
  EXPECT_EQ(scoresOf({9, 1}, {3, 0}, 1).importance, 0);
  EXPECT_DOUBLE_EQ(scoresOf({9, 4}, {0, 2}, 4).sensitivity, 0.5);
}

TEST(Paths, ThatTheSameRunsTookAreFolded) {
  Gatherer gatherer;
  addRun(gatherer, {2, 4, 6}, true);
  for (int run = 0; run < 5; ++run) addRun(gatherer, {2, 3, 6}, false);
  const Scene scene(gatherer.evidence(), {});
  const std::vector<RankedPath> paths = foldPaths(scene, rankPaths(scene, wire::kPathSteps), 5);
  ASSERT_EQ(paths.size(), 1);
  EXPECT_THAT(scene.evidence.tree.stepsOf(paths[0].node), ElementsAre(4));
  EXPECT_EQ(paths[0].folded, 1);
}

TEST(Spectrum, HasTheFourFormulas) {
  const Runs some{.passed = 2, .failed = 3};
  const Runs all{.passed = 10, .failed = 4};
  EXPECT_DOUBLE_EQ(suspiciousness(Formula::Ochiai, some, all), 3 / std::sqrt(20.0));
  EXPECT_DOUBLE_EQ(suspiciousness(Formula::Tarantula, some, all), 0.75 / 0.95);
  EXPECT_DOUBLE_EQ(suspiciousness(Formula::DStar, some, all), 3);
  EXPECT_DOUBLE_EQ(suspiciousness(Formula::Op2, some, all), 3 - (2 / 11.0));
  EXPECT_GT(suspiciousness(Formula::DStar, {0, 4}, all),
            suspiciousness(Formula::DStar, {1, 4}, all));
}

TEST(Screeners, EachCatchWhatTheOthersMiss) {
  SiteValues values;
  EXPECT_FALSE(values.violatedBy(screenOf(1)).any());
  for (const std::int64_t value : {2, 4, 8}) values.addRun(screenOf(value), false);
  values.addRun(screenOf(99), true);
  EXPECT_FALSE(values.violatedBy(screenOf(2)).any());
  EXPECT_FALSE(values.violatedBy(screenOf(8)).any());
  EXPECT_EQ(values.violatedBy(screenOf(6)), (Screeners{.bloom = true}));
  EXPECT_EQ(values.violatedBy(screenOf(3)), (Screeners{.bitmask = true, .bloom = true}));
  EXPECT_EQ(values.violatedBy(screenOf(10)), (Screeners{.range = true, .bloom = true}));
  EXPECT_TRUE(values.violatedBy(screenOf(99)).range);
}

TEST(Screeners, OtherThanTheRangeAreTrustedOnlyOnceTheValuesRepeat) {
  SiteValues values;
  for (int run = 0; run < 10; ++run) values.addRun(screenOf(run % 3), false);
  EXPECT_TRUE(values.trusted().bloom);
  values.addRun(screenOf(7), false);
  EXPECT_EQ(values.trusted(), Screeners{.range = true});
}

TEST(Classes, RiseWithTheValuesAndHoldThem) {
  std::mt19937_64 random(8);
  std::vector<std::int64_t> values = {INT64_MIN, -9, -8, 127, 128, INT64_MAX};
  while (values.size() < 3000)
    values.push_back(static_cast<std::int64_t>(random()) >> (random() % 64));
  std::ranges::sort(values);
  EXPECT_TRUE(std::ranges::is_sorted(values, {}, wire::classOf));
  for (const std::int64_t value : values) {
    const auto [least, most] = SiteValues().boundsOf(wire::classOf(value));
    EXPECT_TRUE(least <= value && value <= most && wire::classOf(value) < 256) << value;
  }
}

TEST(Classes, OfRealsRiseWithTheValuesAndTellPowersOfTwoApart) {
  std::mt19937_64 random(9);
  const SiteValues reals{.holdsReals = true};
  std::vector<std::int64_t> orders = {-INT64_MAX, -1, 0, 1, INT64_MAX};
  while (orders.size() < 3000) orders.push_back(static_cast<std::int64_t>(random() | 1U));
  std::ranges::sort(orders);
  EXPECT_TRUE(std::ranges::is_sorted(orders, {}, wire::classOfReal));
  for (const std::int64_t order : orders) {
    const auto [least, most] = reals.boundsOf(reals.classOf(order));
    EXPECT_TRUE(least <= order && order <= most && reals.classOf(order) < 256) << order;
  }
  const auto orderOf = [](double real) { return std::bit_cast<std::int64_t>(real); };
  EXPECT_EQ(reals.boundsOf(reals.classOf(orderOf(5.5))), std::pair(orderOf(4), orderOf(8) - 1));
}

/// `^` marks the column that the compiler gives.
std::string conditionIn(std::string line) {
  const std::size_t mark = line.find('^');
  const ConditionText condition = conditionAt(line.erase(mark, 1), mark + 1);
  return condition.text + (condition.isNegated ? " negated" : "");
}

TEST(Conditions, AreReadFromTheSource) {
  EXPECT_EQ(conditionIn("  if (^a < f(b, c) && d) x();"), "a < f(b, c)");
  EXPECT_EQ(conditionIn("  if (a || !^p->next) // no"), "!p->next negated");
  EXPECT_EQ(conditionIn("  if (!(^a != 1)) x();"), "!(a != 1) negated");
  EXPECT_EQ(conditionIn("  while (^!done) {"), "!done");
  EXPECT_EQ(conditionIn("  for (i = 0; 3 > ^i; i++)"), "3 > i");
  EXPECT_EQ(conditionIn("  if ((^c = next()) == ')')"), "(c = next()) == ')'");
  EXPECT_EQ(conditionIn("  return ^n > 0 ? f() : g();"), "n > 0");
  EXPECT_EQ(conditionIn("  x = ^n ? f() : g();"), "n");
  EXPECT_EQ(conditionIn("  x = table[^n > 0 ? 1 : 2];"), "n > 0");
  EXPECT_EQ(conditionAt("short", 40).text, "");
}

std::string sidesIn(std::string line, std::string_view sign) {
  const std::size_t mark = line.find('^');
  const std::optional<Sides> sides = sidesAt(line.erase(mark, 1), mark + 1, sign);
  return sides ? sides->left + " | " + sides->right : "none";
}

TEST(Comparisons, HaveTheirSidesReadFromTheSource) {
  EXPECT_EQ(sidesIn("  if (x && a + 1 ^< f(b, c)) g();", "<"), "a + 1 | f(b, c)");
  EXPECT_EQ(sidesIn("  int young = age ^<= 21 && job != 2;", "<="), "age | 21");
  EXPECT_EQ(sidesIn("  return (t & 7) ^== ')';", "=="), "(t & 7) | ')'");
  EXPECT_EQ(sidesIn("  if (^HAS_ROOM(buffer)) {", "<"), "none");
  EXPECT_EQ(sidesIn("  if (used ^> size -", ">"), "none");
}

std::vector<bool> leftOutOf(const std::vector<std::pair<std::string, std::string>>& functions,
                            const Scope& scope = {}) {
  model::SiteTable table;
  for (const auto& [path, name] : functions) {
    table.functions.push_back(
        {.name = name, .file = static_cast<std::uint32_t>(table.files.size())});
    table.files.push_back({path, ""});
  }
  return findTestCode(table, scope).leftOut;
}

TEST(TestCode, IsKnownByItsFileBelowTheProject) {
  EXPECT_THAT(leftOutOf({{"/tests/p/src/latest.c", "test_bit"},
                         {"/tests/p/tests/a.c", "f"},
                         {"/tests/p/xmltest.cpp", "f"},
                         {"/tests/p/RingTest.cpp", "f"}}),
              ElementsAre(false, true, true, true));
}

TEST(TestCode, IsKnownByItsNameWhereItHasNoFileOfItsOwn) {
  EXPECT_THAT(
      leftOutOf(
          {{"/p/test.c", "push"}, {"/p/test.c", "test_push"}, {"/p/test.c", "A_B_Test::TestBody"}}),
      ElementsAre(false, true, true));
  EXPECT_THAT(leftOutOf({{"/p/a.c", "push"}, {"/p/a.c", "test_push"}}, {{"push"}, {"test_*"}}),
              ElementsAre(true, false));
}

TEST(TestCode, IsNotAFunctionOfTheProductThatHappensToTestSomething) {
  EXPECT_THAT(leftOutOf({{"/p/a.c", "main"}, {"/p/a.c", "ratio_test"}}), ElementsAre(false, false));
  EXPECT_THAT(leftOutOf({{"/p/a.c", "push_test"}, {"/p/a.c", "pop_test"}, {"/p/a.c", "top_test"}}),
              testing::Each(true));
  const model::Mention word{.kind = model::Mention::Kind::ReadParameter, .name = "word"};
  const TestCode found = findTestCode(
      {.files = {{"/p/a.c", ""}},
       .functions = {{.name = "test_bit", .lines = {{.mentions = {word}}}}, {.name = "test_all"}}},
      {});
  EXPECT_THAT(found.leftOut, ElementsAre(false, true));
  EXPECT_THAT(found.guessed, ElementsAre("test_all"));
}

} // namespace
} // namespace tacit::localize
