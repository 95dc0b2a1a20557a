#include "base/error.h"
#include "base/files.h"
#include "temporal/pair_facts.h"
#include "unit/temporal/logs.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>
#include <re2/re2.h>

#include <filesystem>
#include <random>

namespace tacit::temporal {
namespace {

using testing::ElementsAre;
using Trace = std::vector<unsigned>;
using Traces = std::vector<Trace>;

/// The patterns as the method defines them, over a trace that is cut down to P and S.
const RE2& expressionOf(Pattern pattern) {
  static const std::array<RE2, model::kPatterns.size()> kExpressions = {
      "(PS)*",     "(PSS*)*",   "(PP*S)*",     "S*(PS)*",   "(PP*SS*)*",
      "S*(PSS*)*", "S*(PP*S)*", "S*(PP*SS*)*", "(P[PS]*)?", "S*P*"};
  return kExpressions.at(static_cast<std::size_t>(pattern));
}

bool keeps(const Traces& traces, unsigned first, unsigned second, Pattern pattern) {
  return std::ranges::all_of(traces, [&](const Trace& trace) {
    std::string word;
    for (const unsigned event : trace)
      if (event == first || event == second) word += event == first ? 'P' : 'S';
    return RE2::FullMatch(word, expressionOf(pattern));
  });
}

std::string logOfTraces(std::span<const Trace> traces) {
  std::string log;
  for (const Trace& trace : traces) {
    for (const unsigned event : trace) log += std::to_string(event) + '\n';
    log += "--\n";
  }
  return log;
}

rc::Gen<Traces> someTraces() {
  using namespace rc::gen;
  const auto trace = nonEmpty(container<Trace>(resize(100, inRange(0U, 4U))));
  return scale(0.08, nonEmpty(container<Traces>(trace)));
}

/// Holds what is listed of each pair to the strictest expression that it matches.
void expectAgreement(const Traces& traces, unsigned kinds) {
  std::map<std::pair<unsigned, unsigned>, Pattern> listed;
  for (const Finding& each : rulesOf(mined(logOfTraces(traces)), {Query::Extent::All}).rules)
    listed[{std::stoul(each.rule.first), std::stoul(each.rule.second)}] = each.rule.pattern;
  std::set<unsigned> seen;
  for (const Trace& trace : traces)
    for (const unsigned event : trace)
      if (event < kinds) seen.insert(event);
  for (const unsigned first : seen) {
    for (const unsigned second : seen) {
      const auto found = listed.find({first, second});
      for (const Pattern pattern : model::kPatterns)
        RC_ASSERT(first == second ||
                  keeps(traces, first, second, pattern) ==
                      (found != listed.end() && implies(found->second, pattern)));
    }
  }
}

RC_GTEST_PROP(Miner, EqualsTheRegularExpressions, ()) { expectAgreement(*someTraces(), 4); }

RC_GTEST_PROP(Miner, EqualsThemAmongManyOtherKinds, ()) {
  Traces traces = *someTraces();
  std::mt19937 random(*rc::gen::arbitrary<unsigned>());
  for (Trace& trace : traces)
    for (unsigned left = random() % 60; left > 0; --left)
      trace.insert(trace.begin() + static_cast<std::ptrdiff_t>(random() % (trace.size() + 1)),
                   4 + (random() % 40));
  expectAgreement(traces, 4);
}

RC_GTEST_PROP(Miner, CountsTheFaultsThatTheWatcherFinds, ()) {
  const std::string log = logOfTraces(*someTraces()) + logOf("0 1");
  const model::EventPair pair{Scope::Trace, "0", "1"};
  Watcher watcher;
  watcher.watch({{pair, ~0U}});
  readLog(log, watcher);
  const auto counts = watcher.sightings("").at(pair).counts;
  const Summary summary = mined(log);
  for (const Pattern pattern : model::kPatterns) {
    std::uint64_t found = 0;
    for (const model::Fault fault : model::kFaults)
      found += forbids(pattern, fault) ? counts[static_cast<std::size_t>(fault)] : 0;
    const std::uint64_t counted = trialOf(summary, {pair, pattern})->finding.faults;
    // These two count a trace once, however many seconds come early in it.
    if (pattern == Pattern::CauseFirst || pattern == Pattern::AlwaysPrecedes)
      RC_ASSERT((counted != 0) == (found != 0) && counted <= found);
    else
      RC_ASSERT(counted == found);
  }
}

std::vector<std::tuple<std::string, std::uint64_t, std::uint64_t>>
ledgerOf(const Summary& summary) {
  std::vector<std::tuple<std::string, std::uint64_t, std::uint64_t>> ledger;
  for (const Finding& each : rulesOf(summary, {Query::Extent::All, {}, 0.3}).rules)
    ledger.emplace_back(model::ruleText(each.rule), each.support, each.faults);
  return ledger;
}

RC_GTEST_PROP(Summary, MergesInEitherOrderToThatOfTheWhole, ()) {
  const std::string one = logOfTraces(*someTraces());
  const std::string other = logOfTraces(*someTraces());
  Summary forward = mined(one);
  merge(forward, decodeSummary(encode(mined(other))));
  Summary backward = mined(other);
  merge(backward, mined(one));
  RC_ASSERT(ledgerOf(forward) == ledgerOf(mined(one + other)));
  RC_ASSERT(ledgerOf(backward) == ledgerOf(forward));
}

TEST(Miner, CountsExactlyBeyondItsNarrowCounters) {
  constexpr unsigned kKinds = 600;
  std::mt19937 random(7);
  Trace trace(70'000);
  for (unsigned& event : trace) event = random() % 2 == 0 ? random() % 3 : random() % kKinds;
  const Summary summary = mined(logOfTraces({&trace, 1}));
  for (const auto& [first, second] : {std::pair(0U, 1U), {1U, 599U}, {599U, 2U}, {40U, 41U}}) {
    std::uint64_t answered = 0;
    std::uint64_t events = 0;
    bool isOpen = false;
    for (const unsigned event : trace) {
      if (event != first && event != second) continue;
      ++events;
      answered += isOpen && event == second ? 1 : 0;
      isOpen = event == first;
    }
    const Finding found =
        trialOf(summary, {{Scope::Trace, std::to_string(first), std::to_string(second)}})->finding;
    EXPECT_EQ(found.support, answered);
    EXPECT_EQ(found.faults, events - (2 * answered));
  }
}

TEST(Summary, KeepsNothingOfPairsThatNeverMeet) {
  std::size_t meetings = 0;
  const Summary summary = mined(logOf("a b -- c d -- e f"));
  for (const KindCounts& kind : summary.table(Scope::Trace).kinds) meetings += kind.meetings.size();
  EXPECT_EQ(meetings, 3);
}

TEST(Summary, RefusesBytesCutAtAnyPoint) {
  const std::string bytes = encode(mined(logOf("lock unlock", 20) + logOf("lock")));
  EXPECT_EQ(encode(decodeSummary(bytes)), bytes);
  for (std::size_t size = 0; size < bytes.size(); ++size)
    EXPECT_THROW(decodeSummary(bytes.substr(0, size)), Error) << size;
}

TEST(Rules, GiveTheLinesThatBreakOneThatNearlyHolds) {
  const std::string pairs = logOf("lock work unlock", 2000);
  const std::string log = logOf("lock") + pairs + logOf("unlock") + pairs + logOf("lock");
  // The watcher may have to catch up before the log ends.
  for (const std::size_t lag : {3000, 1'000'000}) {
    Miner miner(lag);
    readLog(log, miner);
    const Rules rules = rulesOf(miner.finish());
    ASSERT_THAT(textsOf(rules.nearly), testing::Contains("Alternating lock -> unlock per trace"));
    const Finding& found = rules.nearly.front();
    EXPECT_EQ(found.support, 4000);
    EXPECT_DOUBLE_EQ(found.satisfaction, 4000.0 / 4003);
    std::vector<std::string> places;
    places.reserve(found.breaches.size());
    for (const model::Breach& each : found.breaches)
      places.push_back(std::string(faultName(each.fault)) + ' ' + std::to_string(each.place.line));
    EXPECT_THAT(places, ElementsAre("unanswered 12003", "repeated 1", "doubled 6002"));
  }
}

TEST(Rules, JoinAlternatingPairsIntoAChain) {
  const Rules rules = rulesOf(mined(logOf("open x read x x close", 30)));
  ASSERT_EQ(rules.chains.size(), 1);
  EXPECT_THAT(rules.chains[0].events, ElementsAre("open", "read", "close"));
}

TEST(Rules, DoNotChainPairsThatOverlap) {
  EXPECT_THAT(rulesOf(mined(logOf("a b a c b c", 30))).chains, testing::IsEmpty());
}

TEST(Rules, RankTheFrequentFirstAndChanceLast) {
  const Rules rules = rulesOf(mined(logOf("a b", 40) + logOf("-- c d", 400) + logOf("-- e f")));
  ASSERT_GE(rules.rules.size(), 3);
  EXPECT_EQ(rules.rules[0].rule.first, "c");
  EXPECT_EQ(rules.rules[1].rule.first, "a");
  const auto chance = std::ranges::find(rules.rules, "e", [](auto& it) { return it.rule.first; });
  EXPECT_EQ(chance->standing, Standing::Weak);
}

TEST(Rules, FindNothingNotableInNoise) {
  std::mt19937 random(3);
  Traces traces(3, Trace(400));
  for (Trace& trace : traces)
    for (unsigned& event : trace) event = random() % 40;
  EXPECT_THAT(rulesOf(mined(logOfTraces(traces)), {Query::Extent::Notable}).rules,
              testing::IsEmpty());
}

struct KnownAnswer {
  const char* folder;
  Pattern pattern;
  /// Takes the two events out of an expected formula.
  const char* expression;
  bool namesSecondFirst;
};

TEST(Rules, AgreeWithTheKnownAnswers) {
  const std::filesystem::path root = TACIT_SHARED "/event-logs/texada/property-types";
  if (!exists(root)) GTEST_SKIP() << root << " is absent";
  constexpr const char* kWeakUntil = R"(^\(!(\w+) W (\w+)\))";
  for (const auto& [folder, pattern, expression, namesSecondFirst] : std::vector<KnownAnswer>{
           {"perracotta/alternating", Pattern::Alternating, kWeakUntil, true},
           {"perracotta/multieffect", Pattern::MultiEffect, kWeakUntil, true},
           {"perracotta/multicause", Pattern::MultiCause, kWeakUntil, true},
           {"perracotta/causefirst", Pattern::CauseFirst, kWeakUntil, true},
           {"perracotta/effectfirst", Pattern::EffectFirst, R"(X\(!(\w+) U (\w+)\))", false},
           {"perracotta/onecause", Pattern::OneCause, R"(X\(!(\w+) U (\w+)\))", false},
           {"perracotta/oneeffect", Pattern::OneEffect, R"(^G\(\((\w+) -> XF(\w+))", false},
           {"perracotta/response", Pattern::Response, R"(^G\((\w+) -> XF(\w+))", false},
           {"synoptic/always-followed-by", Pattern::Response, R"(^G\((\w+) -> XF(\w+))", false},
           {"synoptic/always-precedes", Pattern::AlwaysPrecedes, R"(\(!(\w+) U (\w+)\))", true},
           {"synoptic/never-followed-by", Pattern::NeverFollowedBy, R"(^G\((\w+) -> G!(\w+))",
            false}}) {
    std::set<std::pair<std::string, std::string>> expected;
    const std::string answers = readTextFile(root / folder / "expected-instances.txt");
    re2::StringPiece rest = answers;
    const RE2 formula(std::string("(?m)") + expression);
    for (std::string one, other; RE2::FindAndConsume(&rest, formula, &one, &other);)
      if (one != other)
        expected.insert(namesSecondFirst ? std::pair(other, one) : std::pair(one, other));
    std::set<std::pair<std::string, std::string>> found;
    const Summary summary = mined(readFile(root / folder / "trace.txt"));
    for (const Finding& each : rulesOf(summary, {Query::Extent::All, pattern}).rules)
      found.emplace(each.rule.first, each.rule.second);
    EXPECT_FALSE(expected.empty()) << folder;
    EXPECT_EQ(found, expected) << folder;
  }
}

} // namespace
} // namespace tacit::temporal
