// Holds the events of runs or logs to the rules of a spec.
#pragma once

#include "check/result.h"
#include "collect/run.h"
#include "import/event_log.h"
#include "model/row_sink.h"
#include "temporal/watcher.h"

namespace tacit::cli {

class RuleChecker {
public:
  /// `spec` must outlive this and the result.
  explicit RuleChecker(const spec::Spec& spec);

  bool hasRules() const { return !wanted_.empty(); }

  /// The sink for one run's events. Several may be made and fed at once.
  std::unique_ptr<model::RowSink> begin() const;
  /// For one thread at a time. Says whether the run broke a rule.
  bool end(const collect::Run& run, const collect::RunResult& result, model::RowSink& sink);

  /// Counts each file as a run that passed. Throws `Error` on bad input.
  check::Result checkLogs(const std::vector<std::string>& files,
                          const import::EventLogOptions& options);

  /// Adds its rules and notes.
  void finish(check::Result& result) const;

private:
  struct Total {
    check::BrokenRule found;
    bool isChecked = false;
  };

  bool addUp(const temporal::Watcher& watcher, const std::string& run, bool passed);

  std::string specPath_;
  temporal::Watcher::Wanted wanted_;
  std::set<std::string> events_;
  std::vector<Total> totals_;
  std::set<std::string> notes_;
};

} // namespace tacit::cli
