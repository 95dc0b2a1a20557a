// The RUNS of a command line: what to run, how many at once, and what counts as passing.
#pragma once

#include "cli/command.h"
#include "collect/collect.h"

namespace tacit::cli {

class RunOptions {
public:
  /// Gives `options` with these added.
  Options addTo(Options options);

  /// Throws `Error` unless exactly one kind of RUNS was given.
  std::vector<collect::Run> runs() const;
  collect::Options collectOptions() const;

  bool isOneCommand() const { return !command_.empty(); }

private:
  std::vector<std::string> command_;
  std::string each_;
  std::string ctest_;
  unsigned jobs_ = 1;
  std::optional<double> timeout_;
  std::string outcome_;
  std::string junit_;
};

} // namespace tacit::cli
