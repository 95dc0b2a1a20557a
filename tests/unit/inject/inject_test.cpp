#include "base/files.h"
#include "inject/injector.h"
#include "inject/journal.h"
#include "inject/selection.h"
#include "inject/statistics.h"
#include "model/syntax.h"
#include "spec/text.h"

#include <gmock/gmock.h>
#include <random>

namespace tacit::inject {
namespace {

using testing::ElementsAre;
using testing::UnorderedElementsAre;

Fault faultCaughtBy(const std::vector<std::uint32_t>& detectors,
                    Outcome outcome = Outcome::Silent) {
  Fault fault{.outcome = outcome};
  for (const std::uint32_t detector : detectors) fault.detections.push_back({detector, 1});
  return fault;
}

Detector detectorCosting(double cost, const std::string& steadyName = "") {
  return {.steadyName = steadyName, .pathCoverage = 1, .tightness = 1, .cost = cost};
}

TEST(Rate, HasWilsonsInterval) {
  EXPECT_NEAR((Rate{81, 263}.interval().first), 0.2553, 1e-4);
  EXPECT_NEAR((Rate{81, 263}.interval().second), 0.3662, 1e-4);
  EXPECT_EQ((Rate{0, 20}.interval().first), 0);
  EXPECT_NEAR((Rate{0, 20}.interval().second), 0.1611, 1e-4);
  EXPECT_EQ(Rate{}.share(), std::nullopt);
}

TEST(RankCorrelation, GoesByOrderAndSharesTies) {
  using Values = std::vector<double>;
  EXPECT_DOUBLE_EQ(*rankCorrelation(Values{1, 2, 3}, Values{1, 10, 1000}), 1);
  EXPECT_DOUBLE_EQ(*rankCorrelation(Values{1, 2, 3}, Values{5, 1, 0}), -1);
  EXPECT_NEAR(*rankCorrelation(Values{1, 2, 3}, Values{0, 0, 7}), 0.866, 1e-3);
  EXPECT_EQ(rankCorrelation(Values{1, 1}, Values{2, 3}), std::nullopt);
}

TEST(Tightness, FollowsTheFormOfTheClaim) {
  const auto of = [](const char* text) { return tightnessOf(model::parse(text)); };
  EXPECT_EQ(of("x == y + 1"), 1);
  EXPECT_EQ(of("p != NULL"), 0);
  EXPECT_EQ(of("x <= n"), 0.5);
  EXPECT_EQ(of("x % 4 == 0"), 0.75);
  EXPECT_EQ(of("x == 1 || x == 2"), 1);
  EXPECT_EQ(of("forall(k, 0, n, a[k] <= m)"), 0.5);
}

TEST(Moments, AreDrawnByHowOftenSitesRun) {
  const std::vector<Trial> runs = {{.counts = {{4, 1}, {7, 6}}}, {}, {.counts = {{4, 3}}}};
  const Moments moments(runs);
  std::map<std::tuple<std::uint32_t, std::uint32_t, std::uint64_t>, int> drawn;
  for (std::uint64_t fault = 1; fault <= 5000; ++fault) {
    const Moment moment = moments.draw(9, fault, 0);
    ++drawn[{moment.run, moment.site, moment.execution}];
  }
  ASSERT_EQ(drawn.size(), 10);
  EXPECT_EQ(drawn.begin()->first, std::tuple(0U, 4U, 1U));
  EXPECT_EQ(drawn.rbegin()->first, std::tuple(2U, 4U, 3U));
  for (const auto& [step, count] : drawn) EXPECT_NEAR(count, 500, 90);
  EXPECT_EQ(moments.draw(9, 1, 0).seed, moments.draw(9, 1, 0).seed);
  EXPECT_NE(moments.draw(9, 1, 0).seed, moments.draw(10, 1, 0).seed);
}

TEST(Classify, ComparesWithTheFaultFreeRun) {
  const Trial good{.output = "7"};
  const Trial failing{.status = 1 << 8, .output = "no"};
  EXPECT_EQ(classify({.output = "7", .steps = 100}, good, 100), Outcome::Masked);
  EXPECT_EQ(classify({.output = "8"}, good, 100), Outcome::Silent);
  EXPECT_EQ(classify({.status = SIGSEGV, .output = "7"}, good, 100), Outcome::Crash);
  EXPECT_EQ(classify({.output = "", .unfinished = 1}, good, 100), Outcome::Crash);
  EXPECT_EQ(classify({.status = SIGKILL, .steps = 101}, good, 100), Outcome::Hang);
  EXPECT_EQ(classify({.timedOut = true}, good, 100), Outcome::Hang);
  EXPECT_EQ(classify(failing, good, 100), Outcome::Crash);
  EXPECT_EQ(classify(failing, failing, 100), Outcome::Masked);
  EXPECT_EQ(classify(good, failing, 100), Outcome::Silent);
}

TEST(Selection, PrefersNewFaultsForTheCost) {
  const Result result{
      .detectors = {detectorCosting(0.25), detectorCosting(0.1), detectorCosting(0.1),
                    detectorCosting(0.15), detectorCosting(0.1)},
      .faults = {faultCaughtBy({0, 1, 2}), faultCaughtBy({0, 1, 2}), faultCaughtBy({0, 1}),
                 faultCaughtBy({3}), faultCaughtBy({}), faultCaughtBy({4}, Outcome::Masked)}};
  const Selection selection = select(result, 1.35);
  EXPECT_THAT(selection.detectors, ElementsAre(1, 3));
  EXPECT_EQ(selection.kept.hits, 4);
  EXPECT_EQ(selection.kept.trials, 4);
  EXPECT_DOUBLE_EQ(selection.overhead, 1.25);
}

TEST(Selection, PaysForTheShadowOnceAndShunsFalseAlarms) {
  Result result{.detectors = {detectorCosting(0.01, "*"), detectorCosting(0.01, "*"),
                              detectorCosting(0.1, "i"), detectorCosting(0)},
                .faults = {faultCaughtBy({0, 3}), faultCaughtBy({1, 3}), faultCaughtBy({2, 3})},
                .shadowCost = 0.25};
  result.detectors[3].falseAlarms = 1;
  EXPECT_THAT(select(result, 1.35).detectors, UnorderedElementsAre(0, 1));
  EXPECT_THAT(select(result, 1.2).detectors, ElementsAre(2));
}

TEST(Selection, LeavesOutClaimsThatAreNotWorthWatchingForFrees) {
  const Result result{.detectors = {detectorCosting(0.01), detectorCosting(0.25, "i")},
                      .faults = {faultCaughtBy({0}), faultCaughtBy({1}), faultCaughtBy({1})},
                      .freesCost = 0.1};
  EXPECT_THAT(select(result, 1.35).detectors, ElementsAre(1));
  EXPECT_DOUBLE_EQ(select(result, 1.45).overhead, 1.36);
}

TEST(Selection, NeverExceedsItsBudget) {
  std::mt19937 random(20261225);
  for (int round = 0; round < 200; ++round) {
    Result result{.shadowCost = static_cast<double>(random() % 40) / 100,
                  .freesCost = static_cast<double>(random() % 10) / 100};
    for (std::uint32_t index = 0; index < 12; ++index) {
      result.detectors.push_back(
          detectorCosting(static_cast<double>(random() % 20) / 100, index % 3 == 0 ? "*" : ""));
      result.faults.push_back(faultCaughtBy({static_cast<std::uint32_t>(random() % 12)}));
    }
    EXPECT_LE(select(result, 1.3).overhead, 1.26);
    EXPECT_EQ(select(result, 10).kept.hits, 12);
  }
}

TEST(Subset, KeepsTheChosenLinesAndTheRejections) {
  const spec::Spec whole = spec::parseSpec("tacit spec 1\nfunction f(x)\n requires x > 0\n"
                                           " requires x < 9\n reject requires x != 3\n"
                                           "function g(y)\n requires y > 0\n"
                                           "steady ns::f: x, *\nsteady g: y\n",
                                           "a.spec");
  const std::vector<Detector> all = detectorsOf(whole);
  ASSERT_EQ(all.size(), 6);
  const std::string text = spec::specText(subsetOf(whole, {all[1].id, all[4].id}));
  std::vector<std::string> kept;
  for (const Detector& each : detectorsOf(spec::parseSpec(text, "b.spec")))
    kept.push_back(each.title + ' ' + each.text);
  EXPECT_THAT(kept, ElementsAre("f requires x < 9", "ns::f steady *"));
  EXPECT_THAT(text, testing::HasSubstr("requires x != 3"));
}

TEST(Journal, KeepsTheWholeFaultsWhereverItIsCut) {
  const std::string path = testing::TempDir() + "tacit-journal-" + std::to_string(getpid());
  Journal(path, /*fresh=*/true)
      .add({.number = 1, .victim = "p->x", .owner = 0, .bit = 63, .detections = {{5, 1000}}});
  const std::size_t first = readFile(path).size();
  Journal(path, /*fresh=*/false).add({.number = 2, .outcome = Outcome::Hang, .ending = "stopped"});
  const std::string whole = readFile(path);
  for (std::size_t size = 0; size <= whole.size(); ++size) {
    replaceFile(path, whole.substr(0, size));
    Journal(path, /*fresh=*/false).add({.number = 3});
    const Journal journal(path, /*fresh=*/false);
    EXPECT_EQ(journal.faults().contains(2), size == whole.size());
    EXPECT_TRUE(journal.faults().contains(3));
    ASSERT_EQ(journal.faults().contains(1), size >= first);
    if (size < first) continue;
    EXPECT_EQ(journal.faults().at(1).victim, "p->x");
    EXPECT_EQ(journal.faults().at(1).owner, 0);
    EXPECT_EQ(journal.faults().at(1).detections.at(0).latency, 1000);
  }
  EXPECT_TRUE(Journal(path, /*fresh=*/true).faults().empty());
  unlink(path.c_str());
}

} // namespace
} // namespace tacit::inject
