// The runtime and the collector together, on a program with probes written by hand.
#include "base/hash.h"
#include "model/encoding.h"
#include "unit/collect/fixture.h"
#include "wire/arena.h"

#include <bit>

namespace tacit::collect {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

class Recorded : public Collecting {
protected:
  std::string probed(const std::string& scenario) const {
    const auto point = std::make_shared<model::Point>(model::Point{.name = "f"});
    const std::string bytes = model::encode(model::Module{.name = "m", .points = {point, point}});
    return TACIT_PROBED " " + write("description", bytes) + " " +
           std::to_string(stableHash(bytes)) + " " + scenario;
  }

  const Kept& run(const std::string& scenario, const Options& options = {}) {
    runLines("exec " + probed(scenario), options);
    return ended.back();
  }

  /// Visits each row's header and value, and checks that a finished row is whole.
  template <class Visit>
  static void forEachRow(const Kept& kept, Visit visit) {
    for (std::size_t at = 0; at < kept.words.size();) {
      const auto header = std::bit_cast<wire::RowHeader>(kept.words[at]);
      if (header.words != 4 - header.unfinished ||
          (header.unfinished == 0 && kept.words[at + 3] != ~kept.words[at + 2]))
        FAIL() << "a broken row at word " << at;
      visit(header, kept.words[at + 2]);
      at += header.words;
    }
  }

  static std::vector<std::string> rows(const Kept& kept) {
    std::vector<std::string> lines;
    forEachRow(kept, [&](wire::RowHeader header, wire::Word value) {
      lines.push_back((header.point == 0 ? "call " : "loop ") + std::to_string(value) + " at " +
                      std::to_string(header.depth) + (header.unfinished != 0 ? " open" : ""));
    });
    return lines;
  }

  /// Expects each value below `count` once.
  static void expectEachOnce(const Kept& kept, std::size_t count, bool unfinished = false) {
    EXPECT_EQ(kept.result.outcome, Outcome::Passed) << kept.result.reason;
    EXPECT_THAT(warnings(kept.result.recording), IsEmpty());
    std::vector<int> seen(count);
    forEachRow(kept, [&](wire::RowHeader header, wire::Word value) {
      if ((header.unfinished != 0) == unfinished) ++seen.at(value);
    });
    EXPECT_EQ(std::ranges::count(seen, 1), count);
  }
};

TEST_F(Recorded, RowsKeepTheirOrderThroughAFullRing) {
  wire::Word next = 0;
  forEachRow(run("count 200000"),
             [&](wire::RowHeader, wire::Word value) { next += value == next ? 1 : 0; });
  EXPECT_EQ(next, 200000);
}

TEST_F(Recorded, DeathByASignalLeavesTheOpenRows) {
  for (const int signal : {SIGSEGV, SIGBUS, SIGKILL, SIGABRT}) {
    const Kept& kept = run("crash " + std::to_string(signal));
    EXPECT_EQ(kept.result.status, 128 + signal);
    EXPECT_THAT(rows(kept), ElementsAre("loop 2 at 0", "call 4 at 1 open", "loop 3 at 0 open",
                                        "call 1 at 0 open"));
  }
}

TEST_F(Recorded, SoDoExecAndATimeOut) {
  EXPECT_THAT(rows(run("exec")), ElementsAre("call 1 at 0 open"));
  EXPECT_THAT(rows(run("hang", {.timeout = 2})), ElementsAre("call 1 at 0 open"));
}

TEST_F(Recorded, AJumpLeavesUnfinishedRowsBeforeTheCallers) {
  EXPECT_THAT(rows(run("jump")),
              ElementsAre("call 3 at 2 open", "call 2 at 1 open", "call 1 at 0"));
}

TEST_F(Recorded, AbandonedFramesAreReused) {
  constexpr std::size_t kMoreThanFit = wire::kBlocks * wire::kBlockWords / 16 + 1;
  expectEachOnce(run("jump-often " + std::to_string(kMoreThanFit)), kMoreThanFit, true);
}

TEST_F(Recorded, DeepRecursion) { expectEachOnce(run("recurse 69999"), 70000); }

TEST_F(Recorded, MoreThreadsInTurnThanSlots) { expectEachOnce(run("threads-in-turn 1500"), 1500); }

TEST_F(Recorded, MoreThreadsAtOnceThanSlotsAreCounted) {
  const Kept& kept = run("threads-at-once " + std::to_string(wire::kSlots + 5));
  EXPECT_EQ(rows(kept).size(), wire::kSlots);
  EXPECT_THAT(warnings(kept.result.recording), ElementsAre(HasSubstr("5 samples found no room")));
}

TEST_F(Recorded, AForkedChildFinishesItsOwnCopyOfTheOpenCalls) {
  EXPECT_THAT(rows(run("fork")), UnorderedElementsAre("call 2 at 1", "call 2 at 1", "call 3 at 1",
                                                      "call 4 at 1", "call 1 at 0"));
}

TEST_F(Recorded, FibersKeepTheirRowsApart) { expectEachOnce(run("fibers 3000"), 6000); }

TEST_F(Recorded, SignalHandlersLoseNothing) {
  const Kept& kept = run("interrupted");
  std::size_t count = 0;
  forEachRow(kept, [&](wire::RowHeader, wire::Word) { ++count; });
  EXPECT_EQ(std::to_string(count), kept.result.output);
}

TEST_F(Recorded, GuardedReads) {
  for (const char* scenario : {"snapshots", "frees", "blocked"}) {
    const RunResult& result = run(scenario).result;
    EXPECT_EQ(result.recording.modules, 1);
    EXPECT_EQ(result.reason, "") << scenario;
  }
}

TEST_F(Recorded, ProcessesShareIdsAndRunsShareDescriptions) {
  runLines(probed("count 1") + "; " + probed("count 1") + "\n" + probed("count 1"));
  EXPECT_THAT(rows(ended[0]), ElementsAre("call 0 at 0", "call 0 at 0"));
  EXPECT_THAT(ended[0].programs, ElementsAre(std::filesystem::canonical(TACIT_PROBED)));
  EXPECT_EQ(ended[1].modules, ended[0].modules);
}

TEST_F(Recorded, AStragglerStaysOutOfTheNextRun) {
  const std::string inFolder = "cd " + folder + "; ";
  runLines(inFolder + "mkfifo go done; (cat go; " + probed("count 5") +
           "; : >done) >/dev/null &\n" + inFolder + ": >go; cat done");
  EXPECT_EQ(ended[1].result.outcome, Outcome::Passed);
  EXPECT_EQ(ended[1].result.recording.modules, 0);
}

TEST_F(Recorded, AnotherVersionIsNamed) {
  EXPECT_THAT(warnings(run("newer").result.recording),
              ElementsAre(HasSubstr("probed has code built by another version")));
}

TEST_F(Recorded, ScribblingHarmsNeitherUsNorTheNextRun) {
  std::string lines;
  for (int seed = 0; seed < 24; ++seed)
    lines += probed("scribble " + std::to_string(seed)) + "\n" + probed("count 10000") + "\n";
  runLines(lines);
  int damaged = 0;
  for (std::size_t i = 0; i < ended.size(); i += 2) {
    damaged += ended[i].result.recording.damaged ? 1 : 0;
    expectEachOnce(ended[i + 1], 10000);
  }
  EXPECT_GT(damaged, 0);
}

TEST_F(Recorded, WhatASinkThrowsStopsTheRun) {
  struct Failing : Kept, Observer {
    void addRows(std::uint32_t /*thread*/, std::span<const wire::Word> /*rows*/) override {
      throw std::length_error("full");
    }
    std::unique_ptr<model::RowSink> begin(const collect::Run& /*run*/) override {
      return std::make_unique<Failing>();
    }
    void end(const collect::Run& /*run*/, const RunResult& /*result*/,
             std::unique_ptr<model::RowSink> /*sink*/) override {
      ADD_FAILURE();
    }
  } failing;
  EXPECT_THROW(collect(eachRuns(write("commands", probed("count 1000000"))), {}, failing),
               std::length_error);
}

} // namespace
} // namespace tacit::collect
