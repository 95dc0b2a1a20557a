#include "base/error.h"
#include "base/files.h"
#include "profile/profile.h"
#include "profile/shard.h"
#include "profile/store.h"
#include "unit/summary/invented_rows.h"

#include <csignal>
#include <future>
#include <thread>

#include <gmock/gmock.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace tacit::profile {
namespace {

namespace fs = std::filesystem;
namespace invented = summary::invented;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

/// A run that calls the one function of one module once.
struct Call {
  std::string program = "/bin/a";
  std::string file = "/src/a.c";
  std::string checksum = "first";
  /// Stands for the compiler's flags, which change a point but not its source.
  std::string parameter = "x";
  wire::Word value = 0;
  bool passed = true;
  bool imported = false;
};

std::vector<summary::Recording> record(const Call& call) {
  model::Point point = invented::pointWith({invented::column(call.parameter)});
  point.file = call.file;
  point.imported = call.imported;
  const auto module = std::make_shared<const model::Module>(
      model::Module{.name = call.file,
                    .sources = {{call.file, call.checksum}},
                    .points = {std::make_shared<const model::Point>(point)},
                    .skipped = {{"naked", call.file, 3, "it is all assembly"}}});
  summary::Folder folder;
  invented::feed(folder, module, invented::Rows{invented::rowOf(0, {0, call.value})}, call.program);
  folder.endRun(call.passed);
  return folder.take();
}

Notices learn(const fs::path& folder, const Call& call, Writer::Mode mode = Writer::Mode::Add) {
  Writer writer(folder, mode);
  writer.add(record(call));
  return writer.finish();
}

void learnValues(const fs::path& folder, wire::Word from, wire::Word to) {
  for (wire::Word value = from; value < to; ++value) learn(folder, {.value = value});
}

std::set<Int> valuesIn(const fs::path& folder) {
  std::set<Int> values;
  for (const auto& [fingerprint, summary] : load(folder).summaries) {
    const std::vector<Int>& own = summary.groups.at(0).facts.columns[0].values;
    values.insert(own.begin(), own.end());
  }
  return values;
}

summary::Facts factsIn(const fs::path& folder) {
  return load(folder).summaries.begin()->second.groups.at(0).facts;
}

void overwrite(const fs::path& file, std::string_view bytes) {
  std::FILE* stream = std::fopen(file.c_str(), "wb");
  std::fwrite(bytes.data(), 1, bytes.size(), stream);
  std::fclose(stream);
}

class Profiles : public testing::Test {
protected:
  ~Profiles() override { fs::remove_all(root); }

  Merged mergeInto(const fs::path& target, const std::vector<std::string>& names) const {
    std::vector<fs::path> sources;
    sources.reserve(names.size());
    for (const std::string& name : names) sources.push_back(root / name);
    return merge(sources, target);
  }

  auto refusal(const auto&... parts) const {
    return ThrowsMessage<Error>(AllOf(testing::Not(HasSubstr("\n")), HasSubstr(parts)...));
  }

  const fs::path root = fs::path(testing::TempDir()) / ("tacit-" + std::to_string(randomId()));
  const fs::path folder = root / "profile";
};

TEST_F(Profiles, KeepSummariesCountsAndSkippedFunctions) {
  learn(folder, {.value = 1});
  learn(folder, {.value = 2, .passed = false});
  learn(folder, {.value = 3});
  const Profile profile = load(folder);
  EXPECT_EQ(profile.tally, (summary::Tally{.passedRuns = 2, .failedRuns = 1, .rows = 2}));
  EXPECT_THAT(profile.skipped,
              ElementsAre(model::Skipped{"naked", "/src/a.c", 3, "it is all assembly"}));
  EXPECT_THAT(valuesIn(folder), ElementsAre(1, 3));
}

TEST_F(Profiles, AreNotMadeByAWriterWithNothingToAdd) {
  Writer(folder, Writer::Mode::Add).finish();
  EXPECT_FALSE(fs::exists(folder));
  EXPECT_THAT([&] { load(folder); }, refusal("no profile", "tacit learn"));
}

TEST_F(Profiles, RefuseAFileAsTheirFolder) {
  learn(folder, {});
  for (const Writer::Mode mode : {Writer::Mode::Add, Writer::Mode::Replace})
    EXPECT_THAT([&] { Writer(*shardsIn(folder).begin(), mode); }, refusal(".shard"));
}

TEST_F(Profiles, StaySmallHoweverManyRunsAreAdded) {
  learnValues(folder, 0, 50);
  EXPECT_LE(readShards(folder).layers.size(), 8U);
  EXPECT_EQ(factsIn(folder).count, 50U);

  Writer writer(folder, Writer::Mode::Add);
  for (int i = 0; i < 3; ++i) writer.add(record({}));
  writer.finish();
  EXPECT_EQ(readShards(folder).layers.size(), 1U);
  EXPECT_EQ(factsIn(folder).count, 53U);
}

TEST_F(Profiles, MergeInAnyOrderAndGrouping) {
  invented::Program program(3, 3, 2);
  invented::Rows all;
  std::vector<std::string> names = {"a", "b", "c"};
  for (const std::string& name : names) {
    const invented::Rows rows = program.run(60);
    all.insert(all.end(), rows.begin(), rows.end());
    summary::Folder run;
    invented::feed(run, program.module(), rows);
    run.endRun(true);
    Writer(root / name, Writer::Mode::Add).add(run.take());
  }
  const summary::Summaries expected = invented::fold(program.module(), all);
  do {
    const std::string pair = names[0] + names[1];
    mergeInto(root / pair, {names[0], names[1]});
    mergeInto(root / (pair + names[2]), {names[2], pair, names[0]});
    EXPECT_TRUE(invented::same(load(root / (pair + names[2])).summaries, expected));
  } while (std::ranges::next_permutation(names).found);
}

TEST_F(Profiles, CountAShardOnceEvenAfterCompaction) {
  learnValues(root / "a", 0, 2);
  mergeInto(folder, {"a"});
  learnValues(folder, 2, 20);
  ASSERT_LT(readShards(folder).layers.size(), 20U);
  EXPECT_EQ(mergeInto(folder, {"a", "profile"}).tally.passedRuns, 20U);
  fs::copy(root / "a", folder);
  EXPECT_EQ(factsIn(folder).count, 20U);
  EXPECT_EQ(mergeInto(root / "a", {"profile"}).tally.passedRuns, 20U);
  EXPECT_EQ(factsIn(root / "a").count, 20U);
}

TEST_F(Profiles, MergeCompactedProfilesThatOverlapInPart) {
  learnValues(root / "a", 0, 3);
  mergeInto(root / "b", {"a"});
  learnValues(root / "a", 10, 16);
  learnValues(root / "b", 20, 26);
  ASSERT_EQ(readShards(root / "b").layers.size(), 1U);
  EXPECT_EQ(mergeInto(folder, {"a", "b"}).tally.passedRuns, 15U);
  const summary::Facts facts = factsIn(folder);
  EXPECT_EQ(facts.count, 15U);
  EXPECT_EQ(facts.columns[0].max, 25);
}

TEST_F(Profiles, LetAnEditSupersedeTheBuildsThatHaveTheFile) {
  learn(folder, {.value = 1});
  learn(folder, {.program = "/bin/b", .value = 2});
  learn(folder, {.program = "/bin/c", .file = "/src/c.c", .value = 3});
  EXPECT_THAT(learn(folder, {.checksum = "second", .value = 4}),
              ElementsAre(AllOf(HasSubstr("2 earlier runs"), HasSubstr("a.c has changed"))));
  EXPECT_THAT(valuesIn(folder), ElementsAre(3, 4));
  EXPECT_THAT(learn(folder, {.checksum = "second", .value = 5}), IsEmpty());
}

TEST_F(Profiles, LetOtherFlagsSupersedeOnlyTheSameProgram) {
  learn(folder, {.value = 1});
  EXPECT_THAT(learn(folder, {.program = "/bin/b", .parameter = "y", .value = 2}), IsEmpty());
  EXPECT_THAT(learn(folder, {.parameter = "z", .value = 3}), ElementsAre(HasSubstr("/bin/a")));
  EXPECT_THAT(valuesIn(folder), ElementsAre(2, 3));
}

TEST_F(Profiles, LetNeitherAFailingBuildNorATraceSupersede) {
  learn(folder, {.value = 1});
  learn(folder, {.checksum = "second", .value = 2, .passed = false});
  learn(folder, {.checksum = "third", .value = 3, .imported = true});
  learn(folder, {.checksum = "fourth", .parameter = "y", .value = 4, .imported = true});
  EXPECT_THAT(valuesIn(folder), ElementsAre(1, 3, 4));
}

TEST_F(Profiles, LoseNoValuesToThePathsOfAnotherRelease) {
  learn(folder, {.value = 1});
  std::vector<summary::Recording> field = record({.checksum = "released"});
  field.front().summaries.clear();
  field.front().tally.rows = 0;
  const Part paths{.section = Section::Paths, .build = field.front().build, .bytes = "paths"};
  Writer(root / "field", Writer::Mode::Add).add(std::move(field), {&paths, 1});
  EXPECT_THAT(mergeInto(folder, {"field"}).notices, IsEmpty());
  EXPECT_THAT(valuesIn(folder), ElementsAre(1));
  EXPECT_EQ(loadParts(folder, Section::Paths).size(), 1);
}

TEST_F(Profiles, KeepTheNewerBuildWhicheverWayTheyAreMerged) {
  learn(root / "old", {.value = 1});
  learn(root / "new", {.checksum = "second", .value = 2});
  EXPECT_THAT(mergeInto(root / "new", {"old"}).notices, ElementsAre(HasSubstr("supersedes")));
  mergeInto(root / "old", {"new"});
  EXPECT_THAT(valuesIn(root / "new"), ElementsAre(2));
  EXPECT_THAT(valuesIn(root / "old"), ElementsAre(2));
}

TEST_F(Profiles, AreReplacedOnlyByNewDataAndKeepOtherFiles) {
  learn(folder, {.value = 1});
  overwrite(folder / "notes.shard", "mine");
  Writer writer(folder, Writer::Mode::Replace);
  EXPECT_THAT(valuesIn(folder), ElementsAre(1));
  writer.add(record({.value = 2}));
  writer.add(record({.value = 3}));
  writer.finish();
  EXPECT_THAT(valuesIn(folder), ElementsAre(2, 3));
  EXPECT_EQ(readFile(folder / "notes.shard"), "mine");
}

TEST_F(Profiles, NameAShardThatIsCutOrCorruptedAtAnyByte) {
  learn(folder, {.value = 1});
  const fs::path shard = *shardsIn(folder).begin();
  const std::string whole = readFile(shard);
  learn(folder, {.value = 2});
  for (std::size_t i = 0; i < whole.size(); ++i) {
    std::string corrupted = whole;
    corrupted[i] = static_cast<char>(corrupted[i] ^ (1 << (i % 8)));
    for (const std::string& bytes : {whole.substr(0, i), corrupted}) {
      overwrite(shard, bytes);
      EXPECT_THAT([&] { load(folder); }, refusal(shard.string(), "damaged", "delete"));
    }
  }
  EXPECT_THAT([&] { learn(folder, {}); }, refusal("damaged"));
  fs::remove(shard);
  EXPECT_THAT(valuesIn(folder), ElementsAre(2));
}

TEST_F(Profiles, TellANewerFormatFromDamage) {
  learn(folder, {});
  ByteWriter body;
  body.number(kShardVersion + 1);
  const auto checksum = std::bit_cast<std::array<char, 8>>(stableHash(body.bytes()));
  overwrite(*shardsIn(folder).begin(),
            "TACITSHD" + std::string(checksum.data(), checksum.size()) + body.bytes());
  EXPECT_THAT([&] { load(folder); }, refusal("newer", "upgrade"));
}

TEST_F(Profiles, CarryKindsOfDataThatTheyDoNotKnowThroughCompaction) {
  constexpr auto kFuture = static_cast<Section>(99);
  Layer layer = layerOf(record({}).at(0), 1);
  layer.sections[kFuture] = "from a later release";
  writeShard(folder, {&layer, 1});
  learnValues(folder, 1, 20);
  ASSERT_LT(shardsIn(folder).size(), 20U);
  EXPECT_EQ(factsIn(folder).count, 20U);
  EXPECT_EQ(std::ranges::count_if(readShards(folder).layers, &Layer::hasUnknownSections), 1);
}

/// Makes writes fail beyond some size of file, as they do on a full disk.
class LittleRoom {
public:
  explicit LittleRoom(rlim_t bytes) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    ::getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit limit = {bytes, before_.rlim_max};
    ::setrlimit(RLIMIT_FSIZE, &limit);
  }
  ~LittleRoom() {
    ::setrlimit(RLIMIT_FSIZE, &before_);
    std::signal(SIGXFSZ, handler_);
  }

private:
  rlimit before_ = {};
  void (*handler_)(int);
};

TEST_F(Profiles, StayAsTheyWereWhenAWriteFails) {
  learn(folder, {.value = 1});
  for (const rlim_t room : {0, 1, 100})
    for (const Writer::Mode mode : {Writer::Mode::Add, Writer::Mode::Replace}) {
      const auto attempt = [&] {
        const LittleRoom limit(room);
        learn(folder, {.value = 2}, mode);
      };
      EXPECT_THAT(attempt, refusal("cannot write", folder.string()));
    }
  EXPECT_THAT(valuesIn(folder), ElementsAre(1));
  EXPECT_EQ(std::distance(fs::directory_iterator(folder), {}), 1);
}

TEST_F(Profiles, StayWholeWhenThereIsNoRoomToCompact) {
  Writer writer(folder, Writer::Mode::Add);
  writer.add(record({.value = 1}));
  writer.add(record({.value = 2}));
  const Notices notices = (LittleRoom(10), writer.finish());
  EXPECT_THAT(notices, ElementsAre(HasSubstr("not compacted")));
  EXPECT_THAT(valuesIn(folder), ElementsAre(1, 2));
}

TEST_F(Profiles, LoseAndRepeatNothingUnderConcurrentWriters) {
  constexpr std::uint64_t kWriters = 8;
  constexpr std::uint64_t kRunsEach = 10;
  learn(folder, {});
  std::vector<std::future<void>> writers(kWriters);
  for (std::future<void>& writer : writers)
    writer = std::async(std::launch::async, [&] { learnValues(folder, 0, kRunsEach); });
  std::uint64_t seen = 0;
  for (std::future<void>& writer : writers) {
    while (writer.wait_for(std::chrono::milliseconds(1)) != std::future_status::ready) {
      const std::uint64_t count = factsIn(folder).count;
      ASSERT_GE(count, seen);
      seen = count;
    }
    writer.get();
  }
  EXPECT_EQ(factsIn(folder).count, 1 + (kWriters * kRunsEach));
}

TEST_F(Profiles, KeepEveryFinishedRunWhenAWriterIsKilled) {
  learn(folder, {});
  std::mt19937 random(1);
  std::uint64_t known = 1;
  for (int round = 0; round < 100; ++round) {
    std::array<int, 2> ends = {};
    ASSERT_EQ(::pipe(ends.data()), 0);
    const pid_t child = ::fork();
    ASSERT_GE(child, 0);
    if (child == 0) {
      do learn(folder, {});
      while (::write(ends[1], "+", 1) == 1);
      ::_exit(1);
    }
    ::close(ends[1]);
    std::this_thread::sleep_for(std::chrono::microseconds(random() % 8000));
    ::kill(child, SIGKILL);
    ::waitpid(child, nullptr, 0);
    for (char mark = 0; ::read(ends[0], &mark, 1) == 1;) ++known;
    ::close(ends[0]);

    // The last run may have been saved without being reported.
    const std::uint64_t count = factsIn(folder).count;
    ASSERT_THAT(count, testing::AnyOf(known, known + 1));
    known = count;
  }
}

TEST(Parts, ComeBackOnceEachThroughMergesAndCompaction) {
  const fs::path root = fs::temp_directory_path() / ("tacit-parts-" + std::to_string(randomId()));
  std::vector<std::string> written;
  for (int save = 0; save < 20; ++save) {
    Writer writer(root / "a", Writer::Mode::Add);
    std::vector<summary::Recording> recordings = record({});
    written.push_back(std::to_string(save));
    const std::vector<Part> parts = {
        {.section = Section::Paths, .build = recordings.front().build, .bytes = written.back()}};
    writer.add(std::move(recordings), parts);
    writer.finish();
    if (save % 7 == 5) merge(std::vector{root / "a"}, root / "b");
  }
  merge(std::vector{root / "a"}, root / "b");
  std::vector<std::string> read;
  for (const Part& part : loadParts(root / "b", Section::Paths)) read.push_back(part.bytes);
  EXPECT_THAT(read, testing::UnorderedElementsAreArray(written));
  EXPECT_THAT(loadParts(root / "b", Section::Order), IsEmpty());
  learn(root / "b", {.checksum = "second"});
  EXPECT_THAT(loadParts(root / "b", Section::Paths), IsEmpty());
  fs::remove_all(root);
}

} // namespace
} // namespace tacit::profile
