#include "collect/schedule.h"

#include <algorithm>

namespace tacit::collect {

Schedule::Schedule(std::span<const Run> runs) : runs_(runs), outcomes_(runs.size()) {
  for (std::size_t index = 0; index < runs.size(); ++index) waiting_.insert(waiting_.end(), index);
}

std::optional<std::size_t> Schedule::start() {
  auto next = std::ranges::find_if(waiting_, [&](std::size_t i) { return mayStart(runs_[i]); });
  // Runs that wait for each other in a circle go in their listed order.
  if (next == waiting_.end() && running_.empty()) next = waiting_.begin();
  if (next == waiting_.end()) return std::nullopt;
  return *running_.insert(waiting_.extract(next)).position;
}

void Schedule::end(std::size_t index, Outcome outcome) {
  running_.erase(index);
  outcomes_[index] = outcome;
}

const Run* Schedule::failedNeed(std::size_t index) const {
  for (const std::size_t need : runs_[index].needs)
    if (outcomes_[need] == Outcome::Failed) return &runs_[need];
  return nullptr;
}

bool Schedule::mayStart(const Run& run) const {
  const auto conflicts = [&](std::size_t index) {
    const Run& other = runs_[index];
    return run.serial || other.serial ||
           std::ranges::find_first_of(run.locks, other.locks) != run.locks.end();
  };
  return std::ranges::all_of(run.after, [&](std::size_t i) { return outcomes_[i].has_value(); }) &&
         std::ranges::none_of(running_, conflicts);
}

} // namespace tacit::collect
