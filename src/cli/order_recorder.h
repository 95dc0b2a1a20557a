#pragma once

#include "cli/recorder.h"

namespace tacit::cli {

/// Mines the events of passing runs. The globs are those of `--events` and `--skip-events`.
std::unique_ptr<Recorder> orderRecorder(std::vector<std::string> only,
                                        std::vector<std::string> skip);

} // namespace tacit::cli
