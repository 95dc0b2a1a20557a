#include "temporal/miner.h"

#include "temporal/ranking.h"

namespace tacit::temporal {

Miner::Miner(std::size_t lag) : lag_(lag) {
  for (Table& table : summary_.tables) counters_.emplace_back(table);
}

void Miner::addSteps(const std::shared_ptr<const model::EventLegend>& legend,
                     std::span<const model::EventStep> steps) {
  legend_ = legend;
  if (held_.size() + steps.size() > lag_) catchUp();
  for (const model::EventStep& step : steps) {
    PairCounter& counter = counters_[model::indexOf(step.scope)];
    if (step.op == model::EventStep::Op::Event)
      counter.add(step.strand, step.kind);
    else if (step.op == model::EventStep::Op::Begin)
      counter.begin(step.strand);
    else
      counter.end(step.strand);
  }
  held_.insert(held_.end(), steps.begin(), steps.end());
}

void Miner::updateSummary() {
  for (PairCounter& counter : counters_) counter.flush();
  if (legend_) summary_.kinds = legend_->kinds;
}

void Miner::catchUp() {
  // Choosing looks at every pair, so it grows rarer unless there are new events.
  constexpr std::uint64_t kSlowdown = 4;
  if (++rounds_ >= nextChoice_ || summary_.kinds.size() != legend_->kinds.size()) {
    nextChoice_ = kSlowdown * rounds_;
    updateSummary();
    watcher_.watch(likelyRules(summary_, /*onlyBroken=*/false));
  }
  watcher_.addSteps(legend_, held_);
  held_.clear();
}

Summary Miner::takeCounts() {
  updateSummary();
  counters_.clear();
  return std::move(summary_);
}

Breaches Miner::findBreaches(const Watcher::Wanted& suspects, const std::string& run) {
  Breaches breaches;
  if (!legend_ || suspects.empty()) return breaches;
  watcher_.watch(suspects);
  watcher_.addSteps(legend_, held_);
  for (auto& [pair, sighting] : watcher_.sightings(run))
    if (!sighting.breaches.empty() && suspects.contains(pair))
      breaches[pair] = std::move(sighting.breaches);
  return breaches;
}

Summary Miner::finish() {
  Summary summary = takeCounts();
  summary.breaches = findBreaches(likelyRules(summary, /*onlyBroken=*/true), "");
  return summary;
}

} // namespace tacit::temporal
