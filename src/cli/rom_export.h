// `tacit export --as rom`.
#pragma once

#include "cli/run_options.h"

namespace tacit::cli {

struct RomOptions {
  unsigned inputs = 16;
  unsigned width = 64;
  std::uint64_t rows = 1'000'000;
  double corrupt = 0;
  std::uint64_t seed = 1;
  RunOptions runs;

  /// Gives `options` with these added.
  Options addTo(Options options);
};

/// Writes the ROMs into `folder`, and with runs their stream. Gives the exit status.
int exportRom(const RomOptions& options, const std::string& profileFolder,
              const std::string& specPath, const std::string& folder);

} // namespace tacit::cli
