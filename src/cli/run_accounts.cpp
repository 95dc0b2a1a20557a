#include "cli/run_accounts.h"

#include "base/text.h"

#include <fmt/core.h>

namespace tacit::cli {
namespace {

void addUp(collect::Recording& total, const collect::Recording& run) {
  total.modules += run.modules;
  total.lostRows += run.lostRows;
  total.lostModules += run.lostModules;
  total.damaged |= run.damaged;
  total.outlived |= run.outlived;
  total.mismatched.insert(run.mismatched.begin(), run.mismatched.end());
  total.displaced.insert(run.displaced.begin(), run.displaced.end());
}

std::string describeEnd(const collect::Run& run, const collect::RunResult& result) {
  constexpr std::size_t kLongestQuote = 120;
  const std::vector<std::string_view> lines = splitLines(trimmed(result.output));
  std::string text = run.name + " (" + result.reason;
  if (!lines.empty()) text += ": " + std::string(trimmed(lines.back()).substr(0, kLongestQuote));
  return text + ")";
}

} // namespace

void RunLog::add(const collect::Run& run, const collect::RunResult& result) {
  addUp(recording, result.recording);
  if (result.outcome == collect::Outcome::Failed) failures.push_back(describeEnd(run, result));
  if (result.outcome == collect::Outcome::Skipped) skips.push_back(describeEnd(run, result));
}

std::string whyNothingWasRecorded(const RunLog& log, const collect::Totals& totals) {
  const auto& [recording, failures, skips] = log;
  const std::vector<std::string> warnings = collect::warnings(recording);
  if (!warnings.empty()) return warnings.front();
  if (totals.passed + totals.failed == 0 && !skips.empty())
    return "every run was skipped, such as " + skips.front() +
           ", and only runs that pass or fail count";
  if (recording.modules > 0)
    return "no function with probes was called; check --tacit-only and --tacit-skip";
  const std::string cause = "no program built with tacit-cc or tacit-c++ ran; ";
  if (totals.passed == 0 && !failures.empty())
    return cause + "check the build, and the failure of " + failures.front();
  return cause + "rebuild from clean with CC=tacit-cc CXX=tacit-c++";
}

std::string samplesText(std::uint64_t count) {
  if (count < 1'000'000) return counted(count, "sample");
  const double millions = static_cast<double>(count) / 1e6;
  return millions < 1000 ? fmt::format("{:.1f} M samples", millions)
                         : fmt::format("{:.1f} G samples", millions / 1000);
}

} // namespace tacit::cli
