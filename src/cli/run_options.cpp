#include "cli/run_options.h"

#include "base/error.h"
#include "cli/ask.h"

#include <algorithm>
#include <array>

namespace tacit::cli {

Options RunOptions::addTo(Options options, bool offersScreeners) {
  Option outcome{"--outcome",
                 &outcome_,
                 "",
                 "Give every run this outcome, whatever its status",
                 {"pass", "fail"}};
  if (offersScreeners) {
    outcome.help += ", or fail those that violate the screeners";
    outcome.choices.emplace_back("screeners");
  }
  options.insert(options.end(),
                 {{"--each", &each_, "FILE", "Run each line of FILE as a shell command"},
                  {"--ctest", &ctest_, "DIR", "Run each CTest test of the build in DIR"},
                  {"-j,--jobs", &jobs_, "N", "How many runs go at once (default 1)"},
                  {"--timeout", &timeout_, "SECONDS", "Stop and fail a run that takes longer"},
                  outcome,
                  {"--junit", &junit_, "FILE", "Take the outcomes from a JUnit report"},
                  {"--ask", &ask_, "", "Ask after each run whether it was right"},
                  {"--", &command_, "COMMAND ARG...", "Run this one command"}});
  return options;
}

std::vector<collect::Run> RunOptions::runs() const {
  const auto kinds =
      std::ranges::count(std::array{command_.empty(), each_.empty(), ctest_.empty()}, false);
  if (kinds != 1)
    throw Error(std::string(kinds == 0 ? "there is nothing to run; give" : "give only") +
                " one of '-- COMMAND', '--each FILE' and '--ctest DIR'");
  if (!each_.empty()) return collect::eachRuns(each_);
  return ctest_.empty() ? collect::commandRuns(command_) : collect::ctestRuns(ctest_);
}

collect::Options RunOptions::collectOptions() const {
  if (jobs_ == 0) throw Error("-j 0 would run nothing; give 1 or more");
  if (timeout_ && !(*timeout_ > 0)) throw Error("--timeout leaves no time; give more than 0");
  if (!outcome_.empty() && !junit_.empty())
    throw Error("--outcome and --junit both decide the outcomes; give one of them");
  if (ask_ && (!outcome_.empty() || !junit_.empty()))
    throw Error(std::string("--ask and ") + (junit_.empty() ? "--outcome" : "--junit") +
                " both decide the outcomes; give one of them");
  collect::Options options{.jobs = jobs_, .timeout = timeout_, .junit = junit_};
  if (ask_) options.judge = askForOutcome;
  if (!outcome_.empty() && !usesScreeners())
    options.outcome = outcome_ == "pass" ? collect::Outcome::Passed : collect::Outcome::Failed;
  return options;
}

} // namespace tacit::cli
