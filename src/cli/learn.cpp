#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/learner.h"
#include "cli/order_recorder.h"
#include "cli/output.h"
#include "cli/path_recorder.h"
#include "cli/record_kinds.h"
#include "cli/run_accounts.h"
#include "cli/run_options.h"
#include "collect/gtest.h"

#include <algorithm>

#include <fmt/core.h>
#include <sched.h>

namespace tacit::cli {
namespace {

/// Runs that go side by side fill the cores themselves. One alone leaves all but its own and the
/// collector's.
unsigned spareThreads(std::size_t runsAtOnce) {
  constexpr int kMostThatHelp = 3;
  cpu_set_t cores;
  if (runsAtOnce > 1 || ::sched_getaffinity(0, sizeof cores, &cores) != 0) return 0;
  return std::clamp(CPU_COUNT(&cores) - 2, 0, kMostThatHelp);
}

void sayTheFirstFew(std::string_view label, std::vector<std::string> lines) {
  constexpr std::size_t kFew = 5;
  std::ranges::sort(lines);
  for (std::size_t i = 0; i < std::min(kFew, lines.size()); ++i)
    say(fmt::format("{}: {}", label, lines[i]));
  if (lines.size() > kFew) say(fmt::format("{}: {} more", label, withCommas(lines.size() - kFew)));
}

void sayWhatIsMissing(const Lesson& lesson) {
  sayTheFirstFew("failed", lesson.failures);
  sayTheFirstFew("skipped", lesson.skips);
  std::vector<std::string> functions;
  functions.reserve(lesson.skipped.size());
  for (const model::Skipped& skipped : lesson.skipped)
    functions.push_back(fmt::format("{} at {}:{} ({})", skipped.name, displayPath(skipped.file),
                                    skipped.line, skipped.reason));
  sayTheFirstFew("not recorded in full", std::move(functions));
  if (!lesson.sampled.empty())
    say(fmt::format("sampled {} of {} functions and loops, whose contracts may miss a case; learn "
                    "without --fast to see every call",
                    withCommas(lesson.sampled.size()),
                    withCommas(lesson.functions.size() + lesson.loops.size())));
  for (const std::string& notice : lesson.notices) say(notice);
  for (const std::string& warning : collect::warnings(lesson.recording)) warn(warning);
  if (lesson.tally.lostRows > lesson.recording.lostRows)
    warn("left out " +
         counted(lesson.tally.lostRows - lesson.recording.lostRows, "malformed sample") +
         "; the program may write through a stray pointer, so try it with -fsanitize=address");
}

std::string closingLine(const Lesson& lesson, const RecordKinds& kinds, double seconds) {
  const summary::Tally& tally = lesson.tally;
  const std::string kept =
      fmt::format("the paths of {} and {}", counted(tally.passedRuns, "passing run"),
                  counted(tally.failedRuns, "failing run"));
  if (lesson.hasPaths && tally.rows == 0)
    return fmt::format("recorded {} in {:.1f} s", kept, seconds);
  if (tally.passedRuns == 0)
    return "learned nothing, since only passing runs train; '--outcome pass' counts any run as one";
  std::string line =
      !kinds.values
          ? fmt::format("learned from {} in {:.1f} s", counted(tally.passedRuns, "run"), seconds)
          : fmt::format("learned from {}: {}, {}, {} in {:.1f} s", counted(tally.passedRuns, "run"),
                        counted(lesson.functions.size(), "function"),
                        counted(lesson.loops.size(), "loop"), samplesText(tally.rows), seconds);
  if (lesson.failures.empty()) return line;
  if (kinds.paths)
    return line + "; kept " + counted(tally.failedRuns, "failing run") + " for 'tacit localize'";
  return line + "; left out " + counted(lesson.failures.size(), "failing run");
}

class Learn final : public Command {
public:
  Options options() override {
    return runOptions_.addTo(
        {{"--record", &record_, "values,order,paths|all",
          "What to record: values for contracts, order for rules, paths for localize"},
         {"--fast", &fast_, "", "Sample hot functions and loops instead of seeing every call"},
         {"--fresh", &fresh_, "", "Replace the profile instead of adding to it"},
         {"--events", &events_, "GLOB",
          "With order, only the events of these functions or files; may be repeated"},
         {"--skip-events", &skippedEvents_, "GLOB", "With order, all events but these"},
         {"--screeners", &screeners_, "range,bitmask,bloom",
          "Those that --outcome screeners goes by (default: ranges, and the others where they have "
          "settled)"},
         {"--whole-runs", &wholeRuns_, "",
          "With paths, keep a GoogleTest program one run instead of one for each case"}},
        /*offersScreeners=*/true);
  }

  int run() override {
    const auto start = std::chrono::steady_clock::now();
    const RecordKinds kinds = kindsToRecord();
    collect::Options options = runOptions_.collectOptions();
    options.sampling = fast_ && !kinds.paths && !kinds.order;
    if (fast_ && !options.sampling) say("--fast is ignored, since paths and order need every call");
    std::vector<collect::Run> runs = runOptions_.runs();
    if (kinds.paths && !wholeRuns_ && !runOptions_.judgesWholeRuns())
      runs = collect::withCasesApart(runs);
    profile::Writer writer(profileFolder,
                           fresh_ ? profile::Writer::Mode::Replace : profile::Writer::Mode::Add);
    if (const auto loss = profile::lossOfKilledWriters(profileFolder, profile::Notes::Remove);
        loss && !fresh_)
      warn(*loss);
    const auto [totals, lesson] = learnFrom(runs, kinds, options, writer);
    if (!lesson.hasRows && totals.interruptedBy == 0)
      throw Error("nothing was recorded: " + whyNothingWasRecorded(lesson, totals));

    sayWhatIsMissing(lesson);
    for (const std::string& notice : writer.finish()) say(notice);
    if (totals.interruptedBy != 0)
      say(fmt::format("interrupted after {} of {}",
                      withCommas(totals.passed + totals.failed + totals.skipped),
                      counted(runs.size(), "run")));
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    if (lesson.hasRows) say(closingLine(lesson, kinds, time.count()));

    if (totals.interruptedBy != 0) return 128 + totals.interruptedBy;
    if (runOptions_.isOneCommand() && runs.size() == 1) return lesson.lastStatus;
    return totals.failed > 0 ? kFinding : kSuccess;
  }

private:
  RecordKinds kindsToRecord() const {
    if (!screeners_.empty() && !runOptions_.usesScreeners())
      throw Error("--screeners has no effect without '--outcome screeners'; give both or neither");
    RecordKinds kinds = parseRecordKinds(record_);
    if (!kinds.order && !(events_.empty() && skippedEvents_.empty()))
      throw Error("--events and --skip-events choose what '--record order' sees; add that");
    // Only with paths does a failing run count for anything.
    kinds.paths |= runOptions_.asks() || runOptions_.usesScreeners();
    return kinds;
  }

  Recorders recordersFor(const RecordKinds& kinds) const {
    Recorders recorders;
    recorders.push_back(
        makePathRecorder({.ofEveryBuild = kinds.paths,
                          .withValues = kinds.values || runOptions_.usesScreeners(),
                          .oracle = runOptions_.usesScreeners() ? profileFolder : "",
                          .screeners = screeners_}));
    if (kinds.order) recorders.push_back(orderRecorder(events_, skippedEvents_));
    return recorders;
  }

  std::pair<collect::Totals, Lesson> learnFrom(std::span<const collect::Run> runs,
                                               const RecordKinds& kinds,
                                               const collect::Options& options,
                                               profile::Writer& writer) const {
    const std::size_t runsAtOnce = std::min<std::size_t>(options.jobs, runs.size());
    Learner learner(runs, writer, profileFolder, {.extraThreads = spareThreads(runsAtOnce)},
                    kinds.values, recordersFor(kinds));
    const collect::Totals totals = collect::collect(runs, options, learner);
    return {totals, learner.finish()};
  }

  RunOptions runOptions_;
  std::string record_ = "values";
  std::string screeners_;
  bool wholeRuns_ = false;
  std::vector<std::string> events_;
  std::vector<std::string> skippedEvents_;
  bool fast_ = false;
  bool fresh_ = false;
};

} // namespace

CommandPtr makeLearn() { return std::make_unique<Learn>(); }

} // namespace tacit::cli
