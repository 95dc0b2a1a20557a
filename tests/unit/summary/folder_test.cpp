#include "base/error.h"
#include "summary/encoding.h"
#include "unit/summary/invented_rows.h"

#include <gmock/gmock.h>
#include <hwy/targets.h>
#include <rapidcheck/gtest.h>

namespace tacit::summary::invented {
namespace {

constexpr FolderOptions kReference = {.batched = false};

Summaries mergeOf(Summaries a, Summaries b, std::size_t maxGroups = kMaxGroups) {
  merge(a, std::move(b), maxGroups);
  return a;
}

Summaries stored(const Summaries& summaries) {
  ByteWriter writer;
  encode(writer, summaries);
  ByteReader reader(writer.bytes());
  return decodeSummaries(reader);
}

RC_GTEST_PROP(Folder, BatchesGiveWhatTheReferenceGivesOnEveryTarget, (Word seed)) {
  Program program(seed, 3, seed % 2);
  const Rows rows = program.run(2500);
  const Summaries expected = fold(program.module(), rows, kReference);
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    const Summaries batched = fold(program.module(), rows);
    hwy::SetSupportedTargetsForTest(0);
    RC_LOG() << hwy::TargetName(target) << '\n';
    RC_ASSERT(same(batched, expected));
  }
}

RC_GTEST_PROP(Folder, ThreadsAndHoldingChangeNothing, (Word seed)) {
  Program program(seed, 6, 1);
  const Rows rows = program.run(300);
  const FolderOptions spread = {.extraThreads = static_cast<unsigned>(seed % 4),
                                .heldWords = seed % 500};
  RC_ASSERT(same(fold(program.module(), rows, spread), fold(program.module(), rows)));
}

RC_GTEST_PROP(Folder, AnyOrderAndGroupingGivesTheSameSummaries, (Word seed)) {
  Program program(seed, 2, 2);
  Rows rows = program.run(300);
  const Summaries whole = fold(program.module(), rows);
  std::ranges::shuffle(rows, std::mt19937_64(seed));
  const std::span all(rows);
  const Summaries a = fold(program.module(), all.first(10));
  const Summaries b = fold(program.module(), all.subspan(10, 90));
  const Summaries c = fold(program.module(), all.subspan(100));
  RC_ASSERT(same(fold(program.module(), rows), whole));
  RC_ASSERT(same(mergeOf(mergeOf(a, b), c), whole));
  RC_ASSERT(same(mergeOf(c, mergeOf(b, a)), whole));
}

RC_GTEST_PROP(Folder, CoarsensToTheSameSummariesInAnyOrder, (Word seed)) {
  const FolderOptions options = {.maxGroups = 4 + (seed % 20)};
  Program program(seed, 1, seed % 5 == 0 ? 70 : 6);
  Rows rows = program.run(60);
  const Summaries whole = fold(program.module(), rows, options);
  const std::vector<Group>& groups = whole.begin()->second.groups;
  RC_ASSERT(static_cast<std::size_t>(std::ranges::count(groups, false, &Group::unfinished)) <=
            options.maxGroups);
  std::ranges::shuffle(rows, std::mt19937_64(seed));
  const Summaries a = fold(program.module(), std::span(rows).first(5), options);
  const Summaries b = fold(program.module(), std::span(rows).subspan(5), options);
  RC_ASSERT(same(mergeOf(a, b, options.maxGroups), whole));
  RC_ASSERT(same(mergeOf(stored(b), stored(a), options.maxGroups), whole));
}

TEST(Folder, CoarsensNoFurtherThanItMustAndKeepsTheFlags) {
  model::Column optional = column("a");
  optional.absentBit = 0;
  const model::ModulePtr module = moduleOf({pointWith({optional}, 3, 1)});
  Rows rows;
  for (Word key = 0; key < 16; ++key) {
    Row words(2 + std::popcount(key >> 1U));
    words[0] = key;
    rows.push_back(rowOf(0, words));
  }
  EXPECT_EQ(fold(module, rows, {.maxGroups = 16}).begin()->second.keptBits, model::kWholeKey);
  EXPECT_EQ(fold(module, rows, {.maxGroups = 15}).begin()->second.keptBits, 3U);
  const PointSummary floor = fold(module, rows, {.maxGroups = 1}).begin()->second;
  EXPECT_EQ(floor.keptBits, 1U);
  ASSERT_EQ(floor.groups.size(), 2U);
  EXPECT_EQ(floor.groups[1].facts.count, 8U);
  EXPECT_EQ(floor.groups[1].facts.columns.size(), 1U);
}

TEST(Folder, KeepsOnlyTheEntryOfUnfinishedRows) {
  model::Column entry = column("a");
  entry.absentBit = 0;
  model::Column exit = column("r", Time::Exit);
  exit.absentBit = 1;
  const Summaries summaries =
      fold(moduleOf({pointWith({entry, exit}, 2, 2)}),
           Rows{rowOf(0, {0b1100, 5, 77}, true), rowOf(0, {0b0110, 6, 88}, true)});
  const std::vector<Group>& groups = summaries.begin()->second.groups;
  ASSERT_EQ(groups.size(), 1U);
  EXPECT_TRUE(groups[0].unfinished);
  EXPECT_THAT(groups[0].key, testing::ElementsAre(0b10));
  EXPECT_THAT(groups[0].facts.columns[0].values, testing::ElementsAre(5, 6));
  EXPECT_THAT(groups[0].facts.columns[1].values, testing::ElementsAre(0));
}

TEST(Folder, LearnsOnlyFromPassingRuns) {
  const model::ModulePtr module = moduleOf({pointWith({column("a")})});
  for (const std::size_t heldWords : {0, 1000}) {
    Folder folder({.heldWords = heldWords});
    feed(folder, module, Rows{rowOf(0, {0, 1})});
    folder.endRun(true, 4);
    feed(folder, module, Rows{rowOf(0, {0, 2})});
    folder.endRun(false, 9);
    feed(folder, module, Rows{rowOf(0, {0, 3})});
    folder.abandonRun();
    feed(folder, module, Rows{rowOf(0, {0, 4})});

    const std::vector<Recording> ended = folder.take();
    ASSERT_EQ(ended.size(), 1U);
    EXPECT_EQ(ended[0].tally, (Tally{.passedRuns = 1, .failedRuns = 1, .rows = 1, .lostRows = 4}));
    EXPECT_THAT(ended[0].summaries.begin()->second.groups[0].facts.columns[0].values,
                testing::ElementsAre(1));
    EXPECT_THAT(folder.finish().begin()->second.groups[0].facts.columns[0].values,
                testing::ElementsAre(4));
  }
}

TEST(Folder, ReadsEachRowByTheMeaningThatItsIdHadThen) {
  Folder folder;
  feed(folder, moduleOf({pointWith({column("a")})}), Rows{rowOf(0, {0, 1})});
  feed(folder, moduleOf({pointWith({column("a"), column("b")})}), Rows{rowOf(0, {0, 1, 2})});
  EXPECT_EQ(folder.finish().size(), 2U);
}

TEST(Folder, FollowsIdsThatChangeFromRunToRun) {
  const model::ModulePtr first = moduleOf({pointWith({column("a")})});
  const model::ModulePtr second = moduleOf({pointWith({column("b")})});
  Row rows;
  for (int i = 0; i < 100; ++i) std::ranges::copy(rowOf(0, {0, 1}), std::back_inserter(rows));
  Folder folder;
  for (const std::uint32_t firstId : {0, 0, 1}) {
    folder.addModule("/bin/a", firstId, first);
    folder.addModule("/bin/a", 1 - firstId, second);
    folder.addRows(0, rows);
    folder.endRun(true);
  }
  std::vector<std::uint64_t> counts;
  for (const auto& [fingerprint, summary] : folder.finish())
    counts.push_back(summary.groups.at(0).facts.count);
  EXPECT_THAT(counts, testing::UnorderedElementsAre(200, 100));
}

TEST(Folder, CountsMalformedRowsAndKeepsTheRest) {
  model::Point point = pointWith({column("a")});
  point.blocks = {{.end = model::Block::End::Choice, .successors = {1, 1, 1}}, {}};
  Row overlong = rowOf(0, {0, 1, 2});
  overlong.pop_back();
  const Rows bad = {rowOf(7, {0, 1}), rowOf(0, {}),        rowOf(0, {0}), rowOf(0, {0, 1, 2}),
                    rowOf(0, {3, 1}), rowOf(0, {0}, true), overlong,      Row{0, 0}};
  for (const unsigned extraThreads : {0, 1}) {
    Folder folder({.extraThreads = extraThreads, .heldWords = 0});
    feed(folder, moduleOf({point}), bad);
    folder.addRows(0, rowOf(0, {2, 1}));
    folder.endRun(true);
    const Recording recording = folder.take().at(0);
    EXPECT_EQ(recording.tally, (Tally{.passedRuns = 1, .rows = 1, .lostRows = bad.size()}));
    EXPECT_EQ(recording.summaries.begin()->second.groups.size(), 1U);
  }
}

std::string bytesOf(const Summaries& summaries) {
  ByteWriter out;
  encode(out, summaries);
  return out.bytes();
}

Summaries summariesIn(std::string_view bytes) {
  ByteReader in(bytes);
  return decodeSummaries(in);
}

RC_GTEST_PROP(Encoding, KeepsAllThatWasFoldedEvenFromScribbledRows, (Word seed)) {
  Program program(seed, 2, 4);
  Rows rows = program.run(150);
  std::mt19937_64 random(seed);
  for (Word left = seed % 40; left > 0; --left) {
    Row& row = rows[random() % rows.size()];
    row[random() % row.size()] ^= Word{1} << (random() % 64);
  }
  const Summaries summaries = fold(program.module(), rows, {.maxGroups = 8 + (seed % 40)});
  RC_ASSERT(same(summariesIn(bytesOf(summaries)), summaries));
}

TEST(Encoding, RefusesDamageOrGivesSummariesThatCanBeUsed) {
  Program program(1, 1, 1);
  const std::string bytes = bytesOf(fold(program.module(), program.run(12)));
  std::size_t refused = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    EXPECT_THROW(summariesIn(bytes.substr(0, i)), Error);
    std::string damaged = bytes;
    damaged[i] = static_cast<char>(damaged[i] ^ (1 << (i % 8)));
    try {
      const Summaries summaries = summariesIn(damaged);
      EXPECT_EQ(mergeOf(summaries, summaries).size(), summaries.size());
    } catch (const Error&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 0U);
}

} // namespace
} // namespace tacit::summary::invented
