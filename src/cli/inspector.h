// Gives each run's rows to a checker.
#pragma once

#include "check/checker.h"
#include "cli/progress_line.h"
#include "cli/rule_checker.h"
#include "cli/run_accounts.h"
#include "collect/collect.h"
#include "summary/point_summary.h"

namespace tacit::cli {

class Inspector final : public collect::Observer {
public:
  /// With `relearn`, the passing runs are also folded into summaries.
  Inspector(std::span<const collect::Run> runs, check::Checker& checker, RuleChecker& rules,
            bool relearn)
      : runs_(runs), checker_(checker), rules_(rules), relearn_(relearn), line_(runs) {}

  std::unique_ptr<model::RowSink> begin(const collect::Run& run) override;
  void end(const collect::Run& run, const collect::RunResult& result,
           std::unique_ptr<model::RowSink> sink) override;
  void progress(const collect::Progress& progress) override { line_.update(progress); }

  struct Log : RunLog {
    summary::Summaries summaries;
  };

  Log finish() && { return std::move(log_); }

private:
  class Sinks;

  std::span<const collect::Run> runs_;
  check::Checker& checker_;
  RuleChecker& rules_;
  bool relearn_;
  ProgressLine line_;
  Log log_;
};

} // namespace tacit::cli
