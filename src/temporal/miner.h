// Summarises a stream of events in one pass.
//
// Counts say which rules nearly hold, but not where they break, and places cannot be kept for every
// pair. So a `Watcher` follows some way behind the counting, and watches the pairs that look like
// rules by then.
#pragma once

#include "temporal/pair_counter.h"
#include "temporal/watcher.h"

namespace tacit::temporal {

class Miner final : public model::EventSink {
public:
  /// The watcher lags by up to `lag` steps.
  explicit Miner(std::size_t lag = std::size_t{1} << 21U);
  Miner(const Miner&) = delete;
  Miner& operator=(const Miner&) = delete;

  void addSteps(const std::shared_ptr<const model::EventLegend>& legend,
                std::span<const model::EventStep> steps) override;

  /// Ends the stream. The summary has no breaches yet.
  Summary takeCounts();
  /// The steps that `findBreaches` has yet to look at.
  std::size_t heldSteps() const { return held_.size(); }
  /// Follows `takeCounts`. `suspects` may come from the counts of other runs as well.
  Breaches findBreaches(const Watcher::Wanted& suspects, const std::string& run);

  /// Both steps, for a stream that stands alone.
  Summary finish();

private:
  void updateSummary();
  void catchUp();

  std::size_t lag_;
  std::shared_ptr<const model::EventLegend> legend_;
  Summary summary_;
  std::vector<PairCounter> counters_;
  std::vector<model::EventStep> held_;
  Watcher watcher_;
  /// How often the watcher has caught up, and when its pairs are next chosen anew.
  std::uint64_t rounds_ = 0;
  std::uint64_t nextChoice_ = 1;
};

} // namespace tacit::temporal
