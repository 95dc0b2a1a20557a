// What `tacit learn --record` keeps besides values.
#pragma once

#include "collect/collect.h"
#include "profile/part.h"

namespace tacit::cli {

/// Calls come as they do to a `collect::Observer`.
class Recorder {
public:
  virtual ~Recorder() = default;

  /// Gets the modules and rows of a run that is about to start.
  virtual std::unique_ptr<model::RowSink> begin(const collect::Run& run) = 0;

  virtual std::vector<std::string> environmentFor(model::RowSink& /*sink*/) { return {}; }
  virtual void review(collect::RunResult& /*result*/, model::RowSink& /*sink*/) {}

  /// Hands back the sink of a run that passed or failed; that of any other is just destroyed.
  /// Says whether the run recorded anything.
  virtual bool end(const collect::Run& run, const collect::RunResult& result, std::uint64_t build,
                   std::unique_ptr<model::RowSink> sink) = 0;

  /// Gives, and forgets, what the runs that have ended taught.
  virtual std::vector<profile::Part> take() = 0;

  /// Lines for the user once all runs have ended, such as what was capped.
  virtual std::vector<std::string> notices() const { return {}; }
};

using Recorders = std::vector<std::unique_ptr<Recorder>>;

} // namespace tacit::cli
