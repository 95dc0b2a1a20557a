#pragma once

#include "collect/collect.h"

namespace tacit::collect {

/// Outcomes that the user gives, by `--outcome`, `--junit` or `--ask`.
class Override {
public:
  /// Throws `Error` if a report that is needed now is unreadable or names none of the runs.
  Override(std::span<const Run> runs, const Options& options);

  void apply(const Run& run, RunResult& result) const;

private:
  std::optional<Outcome> reported(const Run& run) const;

  std::optional<Outcome> outcome_;
  std::string junit_;
  std::function<void(const Run&, RunResult&)> judge_;
  Outcomes cases_;
};

} // namespace tacit::collect
