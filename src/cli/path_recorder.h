// Records paths and screened values for `tacit localize`.
#pragma once

#include "cli/recorder.h"

namespace tacit::cli {

struct PathRecording {
  /// Whether ordinary builds record. A `--tacit-paths` build always does.
  bool ofEveryBuild = false;
  bool withValues = false;
  /// If not empty, the profile whose screeners decide each run's outcome.
  std::string oracle;
  /// As `--screeners` gives them. Empty for those that can be trusted.
  std::string screeners;
};

/// Throws `Error` if the oracle has not been trained.
std::unique_ptr<Recorder> makePathRecorder(const PathRecording& options);

} // namespace tacit::cli
