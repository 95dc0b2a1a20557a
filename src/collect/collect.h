// Starts runs and drains what they record.
#pragma once

#include "collect/run.h"
#include "model/row_sink.h"

#include <functional>
#include <map>
#include <memory>
#include <span>

namespace tacit::collect {

/// The three kinds of RUNS. Each throws `Error` if there is nothing to run.
std::vector<Run> commandRuns(const std::vector<std::string>& command);
std::vector<Run> eachRuns(const std::string& file);
std::vector<Run> ctestRuns(const std::string& directory);

/// Outcomes by test name. A case is listed as `name` and as `classname.name`.
using Outcomes = std::map<std::string, Outcome>;
Outcomes readJunit(const std::string& file);

struct Progress {
  std::size_t total = 0;
  std::size_t finished = 0;
  std::size_t failed = 0;
  /// How much has been drained so far.
  std::uint64_t words = 0;
};

struct Options {
  unsigned jobs = 1;
  /// In seconds, for each run.
  std::optional<double> timeout;
  /// Overrides the outcome of every run that starts.
  std::optional<Outcome> outcome;
  /// A JUnit report that overrides outcomes. A single command may write it, and passes if no case
  /// failed. Several runs are looked up in it by name, so it must exist beforehand.
  std::string junit;
  /// If set, has the last word on the outcome of every run that starts. Runs may call it at once.
  std::function<void(const Run&, RunResult&)> judge;
  /// Whether hot points are sampled.
  bool sampling = false;
};

/// Calls come from several threads. Only `end` and `progress` never run concurrently.
class Observer {
public:
  virtual ~Observer() = default;

  /// The sink for a run that is about to start. Point ids mean nothing beyond their run.
  virtual std::unique_ptr<model::RowSink> begin(const Run& run) = 0;

  /// What to add to the environment of the sink's run.
  virtual std::vector<std::string> environmentFor(model::RowSink& /*sink*/) { return {}; }
  /// Comes as soon as the sink's run has ended, and may change its outcome.
  virtual void review(RunResult& /*result*/, model::RowSink& /*sink*/) {}

  /// Hands back the sink, which is null if the run never started. Not called for a run that was
  /// interrupted.
  virtual void end(const Run& run, const RunResult& result,
                   std::unique_ptr<model::RowSink> sink) = 0;

  /// After each run, and a few times a second during one.
  virtual void progress(const Progress& /*progress*/) {}
};

struct Totals {
  std::size_t passed = 0;
  std::size_t failed = 0;
  std::size_t skipped = 0;
  /// The signal that cut the work short (SIGINT, SIGTERM or SIGHUP), or 0.
  int interruptedBy = 0;
};

/// Throws `Error` if a foreground command cannot be started; any other such run fails. Whatever an
/// observer throws stops the runs and is rethrown.
Totals collect(std::span<const Run> runs, const Options& options, Observer& observer);

} // namespace tacit::collect
