#include "base/files.h"
#include "base/text.h"
#include "check/accept.h"
#include "check/testable.h"
#include "cli/commands.h"
#include "cli/help.h"
#include "cli/inspector.h"
#include "cli/kept_results.h"
#include "cli/log_options.h"
#include "cli/output.h"
#include "cli/run_accounts.h"
#include "cli/run_options.h"
#include "infer/infer.h"
#include "report/violations.h"
#include "spec/learn.h"
#include "spec/text.h"

#include <algorithm>
#include <fcntl.h>
#include <filesystem>
#include <unistd.h>

namespace tacit::cli {
namespace {

spec::Spec specToCheck(const std::string& path) {
  if (std::error_code error; !std::filesystem::exists(path, error) && !error)
    throw Error("there is no spec '" + path + "'; write one with 'tacit save', or give --spec");
  return spec::readSpecWithDetails(path);
}

/// Of the functions and types whose lines can be accepted.
spec::Spec relearn(const check::Result& result, const summary::Summaries& summaries) {
  std::set<std::string> names;
  bool anyType = false;
  for (const auto* violations : {&result.violations, &result.doubtful}) {
    for (const check::Violation& each : *violations) {
      names.insert(each.point->name);
      anyType |= each.entry->subject.kind == model::Contract::Kind::Type;
    }
  }
  const auto wanted = [&](const model::Contract& contract) {
    return contract.kind == model::Contract::Kind::Type ? anyType : names.contains(contract.name);
  };
  spec::Learned learned =
      spec::specOf(infer::inferContracts(summaries, {.wanted = wanted, .withDetails = true}),
                   std::filesystem::path(result.specPath).parent_path());
  check::dropUntestable(learned.spec, summaries);
  return std::move(learned.spec);
}

/// Gives the number of violations that still stand.
std::size_t acceptInto(const spec::Spec& saved, const check::Result& result,
                       const summary::Summaries& summaries) {
  const auto acceptable = std::ranges::count_if(result.violations, check::isAcceptable);
  check::Accepted accepted = check::accept(saved, result, relearn(result, summaries));
  const std::size_t rules = acceptRules(accepted.spec, result.rules);
  if (accepted.dropped + rules != 0) {
    replaceFile(saved.path, spec::specText(accepted.spec));
    say("updated " + saved.path + ": dropped " + counted(accepted.dropped, "line") + ", learned " +
        withCommas(accepted.learned) +
        (rules == 0 ? "" : ", weakened or dropped " + counted(rules, "rule")));
  }
  const std::size_t standing = result.brokenLines() - acceptable - rules;
  if (standing != 0)
    say("kept " + counted(standing, "broken line") +
        " that a person wrote or that only failing runs broke; fix the code, or edit the spec");
  return standing;
}

void warnOfMisspeltNames(const spec::Spec& saved, const check::Result& result) {
  for (const check::Unchecked& each : result.unchecked)
    if (!each.unknownName.empty() && each.line->origin == spec::Line::Origin::Written)
      say(spec::mistakeAt(saved, each.line->source, each.unknownName, "warning: " + each.why));
}

std::string verdictLine(const check::Result& result) {
  const std::size_t lines = result.checkedLines() + result.uncheckedLines();
  std::string line = "checked " + withCommas(result.checkedLines()) + " of " +
                     counted(lines, "line") + " on " + counted(result.runs, "run") + ": ";
  line += result.brokenLines() == 0 ? "none broken"
                                    : withCommas(result.brokenLines()) + " broken, in " +
                                          counted(result.runsViolating, "run");
  if (!result.failedRuns.empty())
    line += "; " + counted(result.failedRuns.size(), "run") + " failed";
  return line;
}

/// While it lasts, a command that shares our streams prints to standard error instead.
class OutputSetAside {
public:
  OutputSetAside() : saved_(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)) {
    if (saved_ >= 0) dup2(STDERR_FILENO, STDOUT_FILENO);
  }
  OutputSetAside(const OutputSetAside&) = delete;
  OutputSetAside& operator=(const OutputSetAside&) = delete;
  ~OutputSetAside() {
    if (saved_ < 0) return;
    dup2(saved_, STDOUT_FILENO);
    close(saved_);
  }

private:
  int saved_;
};

class Check final : public Command {
public:
  Options options() override {
    return runOptions_.addTo(output_.addTo(
        withLogOptions(
            {{"--spec", &specPath_, "FILE", "The spec to hold the runs to (default tacit.spec)"},
             {"--strict", &strict_, "", "Also fail if a line could not be checked"},
             {"--accept", &accept_, "", "Replace the learned lines that passing runs break"},
             {"--log", &logs_, "FILE",
              "Hold a log of events to the rules, in place of runs; may be repeated"}},
            logOptions_),
        {"text", "json", "sarif", "junit"}));
  }

  int run() override {
    const collect::Options options = runOptions_.collectOptions();
    const std::vector<collect::Run> runs = runsOrNone();
    const spec::Spec saved = specToCheck(specPath_);
    if (std::error_code error; std::filesystem::equivalent(output_.file, specPath_, error))
      throw Error("-o would write the report over the spec; give another file");

    RuleChecker rules(saved);
    if (!logs_.empty()) return conclude(saved, rules.checkLogs(logs_, logOptions_), {}, {});
    check::Checker checker(saved);
    const auto [totals, log] = inspect(runs, options, checker, rules);
    if (!checker.hasRows() && totals.interruptedBy == 0)
      throw Error("nothing was recorded: " + whyNothingWasRecorded(log, totals));
    check::Result result = checker.finish();
    rules.finish(result);
    std::ranges::copy(collect::warnings(log.recording), std::back_inserter(result.notes));
    if (!log.skips.empty())
      result.notes.push_back("skipped " + counted(log.skips.size(), "run") + ", such as " +
                             std::ranges::min(log.skips));
    if (totals.interruptedBy != 0)
      result.notes.push_back("interrupted after " + withCommas(result.runs) + " of " +
                             counted(runs.size(), "run"));
    return conclude(saved, std::move(result), totals, log);
  }

private:
  std::vector<collect::Run> runsOrNone() const {
    if (logs_.empty() && !(logOptions_.expressions.empty() && logOptions_.lastEvents.empty()))
      throw Error("--event-regex and --last-event say how to read a log; name one with --log");
    if (logs_.empty()) return runOptions_.runs();
    if (runOptions_.isGiven()) throw Error("--log stands in place of runs; give one or the other");
    return {};
  }

  int conclude(const spec::Spec& saved, check::Result result, const collect::Totals& totals,
               const Inspector::Log& log) const {
    output_.write(reportOf(result));
    warnOfMisspeltNames(saved, result);
    for (const std::string& note : result.notes) warn(note);
    if (accept_) result.notes.emplace_back("this check ran with --accept, which updates the spec");
    keepResult(profileFolder, "check", report::violationsAsJson(result));
    say(verdictLine(result));
    if (totals.interruptedBy != 0) return 128 + totals.interruptedBy;
    const std::size_t standing =
        accept_ ? acceptInto(saved, result, log.summaries) : result.brokenLines();
    const bool hasGaps =
        result.uncheckedLines() != 0 || log.recording.lostRows != 0 || log.recording.damaged;
    return standing != 0 || totals.failed != 0 || (strict_ && hasGaps) ? kFinding : kSuccess;
  }

  std::pair<collect::Totals, Inspector::Log> inspect(std::span<const collect::Run> runs,
                                                     const collect::Options& options,
                                                     check::Checker& checker,
                                                     RuleChecker& rules) const {
    // A report for a program to read must stand alone.
    std::optional<OutputSetAside> aside;
    if (output_.format != "text" && (output_.file.empty() || output_.file == "-")) aside.emplace();
    Inspector inspector(runs, checker, rules, accept_);
    const collect::Totals totals = collect::collect(runs, options, inspector);
    return {totals, std::move(inspector).finish()};
  }

  std::string reportOf(const check::Result& result) const {
    if (output_.isJson()) return report::violationsAsJson(result);
    if (output_.format == "sarif") return report::violationsAsSarif(result, strict_, version());
    if (output_.format == "junit") return report::violationsAsJunit(result, strict_);
    return report::violationsAsText(result, strict_, output_.style());
  }

  RunOptions runOptions_;
  Output output_;
  std::string specPath_ = "tacit.spec";
  std::vector<std::string> logs_;
  import::EventLogOptions logOptions_;
  bool strict_ = false;
  bool accept_ = false;
};

} // namespace

CommandPtr makeCheck() { return std::make_unique<Check>(); }

} // namespace tacit::cli
