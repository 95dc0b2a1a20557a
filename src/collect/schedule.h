#pragma once

#include "collect/run.h"

#include <span>

namespace tacit::collect {

/// Decides which run may start next: the first whose dependencies and locks allow it.
class Schedule {
public:
  explicit Schedule(std::span<const Run> runs);

  /// Nothing if all that are left must wait for a run to end, or if none is left.
  std::optional<std::size_t> start();
  void end(std::size_t index, Outcome outcome);

  bool allStarted() const { return waiting_.empty(); }
  /// The run that `index` needs and that failed, if any.
  const Run* failedNeed(std::size_t index) const;

private:
  bool mayStart(const Run& run) const;

  std::span<const Run> runs_;
  std::set<std::size_t> waiting_;
  std::set<std::size_t> running_;
  std::vector<std::optional<Outcome>> outcomes_;
};

} // namespace tacit::collect
