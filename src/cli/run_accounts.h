// What the commands that start runs say of them.
#pragma once

#include "collect/collect.h"

namespace tacit::cli {

/// Of all the runs that have ended.
struct RunLog {
  collect::Recording recording;
  /// For each, its name, why it did not pass, and the last line that it printed.
  std::vector<std::string> failures;
  std::vector<std::string> skips;

  void add(const collect::Run& run, const collect::RunResult& result);
};

/// The likely cause and its remedy.
std::string whyNothingWasRecorded(const RunLog& log, const collect::Totals& totals);

/// "1 sample", "4,210 samples", "2.1 M samples".
std::string samplesText(std::uint64_t count);

} // namespace tacit::cli
