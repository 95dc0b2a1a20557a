#pragma once

#include "collect/child.h"
#include "collect/drain.h"
#include "collect/stop_signal.h"

#include <functional>

namespace tacit::collect {

/// What the workers have in common.
struct Workshop {
  std::optional<double> timeout;
  bool sampling = false;
  /// Called a few times a second while a run lasts.
  std::function<void()> tick;
  StopSignal stop;
  ModuleCache cache;
  std::atomic<std::uint64_t> words = 0;
};

/// Performs one run at a time, in an arena that it keeps.
class Worker {
public:
  explicit Worker(Workshop& workshop) : workshop_(workshop) {}

  /// Nothing if the run was interrupted.
  std::optional<RunResult> perform(const Run& run, model::RowSink& sink);

private:
  enum class Ending : std::uint8_t { ByItself, TimedOut, Interrupted };

  Ending supervise(Child& child, const Launch& launch, std::optional<double> timeout) const;

  Workshop& workshop_;
  std::optional<SharedArena> arena_;
};

} // namespace tacit::collect
