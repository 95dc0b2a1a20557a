// The RUNS of a command line: what to run, how many at once, and what counts as passing.
#pragma once

#include "cli/command.h"
#include "collect/collect.h"

namespace tacit::cli {

class RunOptions {
public:
  /// Gives `options` with these added. With `offersScreeners`, `--outcome` may be `screeners`.
  Options addTo(Options options, bool offersScreeners = false);

  /// Throws `Error` unless exactly one kind of RUNS was given.
  std::vector<collect::Run> runs() const;
  collect::Options collectOptions() const;

  bool isOneCommand() const { return !command_.empty(); }
  bool isGiven() const { return !command_.empty() || !each_.empty() || !ctest_.empty(); }
  bool asks() const { return ask_; }
  bool usesScreeners() const { return outcome_ == "screeners"; }
  /// Whether an outcome is given for each run as a whole, so that it must not be split.
  bool judgesWholeRuns() const { return ask_ || (!junit_.empty() && isOneCommand()); }

private:
  std::vector<std::string> command_;
  std::string each_;
  std::string ctest_;
  unsigned jobs_ = 1;
  std::optional<double> timeout_;
  std::string outcome_;
  std::string junit_;
  bool ask_ = false;
};

} // namespace tacit::cli
