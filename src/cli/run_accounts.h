// What the commands that start runs say of them.
#pragma once

#include "collect/collect.h"

namespace tacit::cli {

void addUp(collect::Recording& total, const collect::Recording& run);

/// The run's name, why it did not pass, and the last line that it printed.
std::string describeEnd(const collect::Run& run, const collect::RunResult& result);

/// The likely cause and its remedy. `failures` and `skips` come from `describeEnd`.
std::string whyNothingWasRecorded(const collect::Recording& recording,
                                  std::span<const std::string> failures,
                                  std::span<const std::string> skips,
                                  const collect::Totals& totals);

} // namespace tacit::cli
