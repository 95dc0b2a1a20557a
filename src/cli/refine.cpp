#include "base/files.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/kept_results.h"
#include "cli/output.h"
#include "cli/progress_line.h"
#include "model/syntax.h"
#include "refine/refiner.h"
#include "refine/test_file.h"
#include "report/refinement.h"

#include <algorithm>
#include <csignal>
#include <filesystem>

#include <fmt/core.h>

namespace tacit::cli {
namespace {

using refine::Verdict;

volatile std::sig_atomic_t refineSignal = 0;

/// The first signal ends the search and keeps what it found. A second one is not caught.
void catchInterruptions() {
  struct sigaction action{};
  action.sa_handler = [](int number) { refineSignal = number; };
  action.sa_flags = SA_RESTART | SA_RESETHAND;
  for (const int number : {SIGINT, SIGTERM, SIGHUP})
    if (std::signal(number, SIG_IGN) != SIG_IGN) ::sigaction(number, &action, nullptr);
}

/// On a terminal, one line that the next replaces.
void showStep(const std::string& step) {
  if (canRedrawErrorStream()) std::fputs((kEraseLine + harmless(step)).c_str(), stderr);
}

void sayRound(const refine::Round& round) {
  showStep("");
  say(fmt::format(
      "round {}: {}, {} checked, {} refuted, {} proved; {}{}; {:.1f} s", round.number,
      counted(round.lines, "line"), withCommas(round.checked), withCommas(round.refuted),
      withCommas(round.proved), counted(round.inputs, "new input"),
      round.findings == 0 ? "" : ", " + counted(round.findings, "finding"), round.seconds));
}

std::string outcomeOf(const refine::Result& result) {
  const std::size_t proved = result.count(Verdict::Status::Proved);
  const std::size_t likely = result.count(Verdict::Status::Likely);
  return fmt::format("{} after {} in {:.1f} s: {} before and {} now, {} proved and {} likely; {} "
                     "refuted on the way",
                     result.stoppedBy.empty() ? "reached a fixed point" : "stopped",
                     counted(result.rounds.size(), "round"), result.seconds,
                     counted(result.linesBefore, "line"), withCommas(proved + likely),
                     withCommas(proved), withCommas(likely),
                     withCommas(result.count(Verdict::Status::Refuted)));
}

model::Expr assumptionIn(const std::string& text) try {
  return model::parse(text);
} catch (const model::SyntaxError& mistake) {
  throw SourceError("--assume", 1, text, mistake.offset(), mistake.what());
}

class Refine final : public Command {
public:
  Options options() override {
    refine::Target& target = options_.target;
    return output_.addTo({
        {"PROGRAM",
         &target.program,
         "",
         "A program or shared library that tacit-cc built",
         {},
         true},
        {"--entry", &target.entry, "FUNCTION",
         "Where to start: NAME or FILE:NAME (default LLVMFuzzerTestOneInput)"},
        {"--assume", &assumptions_, "EXPRESSION",
         "What is true of the inputs on entry; may be repeated"},
        {"--assume-learned", &options_.assumesLearned, "",
         "Assume the entry's learned preconditions and its types' invariants"},
        {"--assume-no-overflow", &target.assumesNoOverflow, "",
         "Assume that signed arithmetic does not overflow"},
        {"--assume-no-aliases", &target.assumesNoAliases, "",
         "Assume that no two pointers in the input lead into one object"},
        {"--loop-bound", &target.loopBound, "N", "The most iterations to unroll (default 70)"},
        {"--time-limit", &seconds_, "SECONDS", "For the whole refinement (default 60)"},
        {"--memory-limit", &megabytes_, "MB", "For the whole refinement (default 2048)"},
        {"--timeout", &options_.timeout, "SECONDS", "For the replay of each input (default 2)"},
        {"--tests", &testFile_, "FILE",
         "Where to write the inputs as a test program (default: in the profile's folder)"},
    });
  }

  int run() override {
    if (seconds_ <= 0 || megabytes_ == 0 || options_.timeout <= 0)
      throw Error("--time-limit, --memory-limit and --timeout must be more than 0");
    for (const std::string& text : assumptions_)
      options_.target.assumptions.push_back(assumptionIn(text));
    refuseToOverwriteSource();
    options_.profileFolder = profileFolder;
    options_.onStep = showStep;
    options_.onRound = sayRound;
    options_.onSignal = [](int number) { refineSignal = number; };
    catchInterruptions();
    refine::Result result =
        refine::refine(options_, {seconds_, megabytes_, [] { return refineSignal != 0; }});
    showStep("");

    const std::string tests = refine::testFileOf(result);
    if (!result.tests.empty())
      result.testFile = testFile_.empty() ? usualTestFile(result.entry, tests) : testFile_;
    const std::string json = report::refinementAsJson(result);
    keepResult(profileFolder, "refine", json);
    output_.write(output_.isJson() ? json : report::refinementAsText(result, output_.style()));
    for (const std::string& note : result.notes) warn(note);
    if (!result.testFile.empty()) {
      replaceFile(result.testFile, tests);
      say("wrote " + counted(result.tests.size(), "input") + " to " + result.testFile);
    }
    if (!result.stoppedBy.empty())
      warn(result.stoppedBy +
           "; what was learned is kept, and the likely lines are still to be settled");
    say(outcomeOf(result));
    if (refineSignal != 0) return 128 + refineSignal;
    return std::ranges::any_of(result.tests, &refine::Test::isBug) ? kFinding : kSuccess;
  }

private:
  void refuseToOverwriteSource() const {
    if (std::error_code error; std::filesystem::is_regular_file(testFile_, error))
      if (const std::string old = readFile(testFile_);
          !old.empty() && !old.starts_with(refine::kTestFileStart))
        throw Error("--tests would write over '" + testFile_ +
                    "', which refine did not write; give another file");
  }

  /// An earlier file stays, since the lines that its inputs refuted will not come up again.
  std::string usualTestFile(const refine::Entry& entry, const std::string& contents) const {
    std::string stem = entry.name;
    std::ranges::replace_if(stem, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
    std::filesystem::create_directories(profileFolder);
    for (unsigned number = 1;; ++number) {
      const std::string path =
          fmt::format("{}/{}_test{}.{}", profileFolder, stem,
                      number == 1 ? "" : std::to_string(number), entry.isCxx ? "cpp" : "c");
      if (!std::filesystem::exists(path) || readFile(path) == contents) return path;
    }
  }

  refine::Options options_{.target = {.entry = "LLVMFuzzerTestOneInput"}};
  std::vector<std::string> assumptions_;
  double seconds_ = 60;
  unsigned megabytes_ = 2048;
  std::string testFile_;
  Output output_;
};

} // namespace

CommandPtr makeRefine() { return std::make_unique<Refine>(); }

} // namespace tacit::cli
