// Folds one run after another into `Evidence`.
#pragma once

#include "localize/evidence.h"
#include "localize/row_keeper.h"
#include "localize/run_trace.h"

namespace tacit::localize {

class Gatherer {
public:
  Gatherer() = default;
  explicit Gatherer(Evidence evidence) : evidence_(std::move(evidence)) {}

  /// `failure` is empty for a run that passed.
  void add(std::string name, std::string failure, const RunTrace& trace, const RowKeeper& rows);

  /// The first of the run's sites whose screeners it violates, or none. Only the `chosen`
  /// screeners count, or else the trusted ones.
  std::optional<SiteId> firstAlarm(const RunTrace& trace, const std::optional<Screeners>& chosen);

  const Evidence& evidence() const { return evidence_; }

private:
  /// By the ids of the run's arena.
  std::vector<SiteId> idsOf(const RunTrace& trace);
  std::uint64_t fingerprintOf(const model::PointPtr& point);
  void addBodyPaths(const RowKeeper& rows, bool failed);
  KeptRows keep(const RowKeeper& rows);

  Evidence evidence_;
  std::map<SiteTablePtr, std::vector<SiteId>> ids_;
  std::unordered_map<model::PointPtr, std::uint64_t> fingerprints_;
  /// Of all the stories.
  std::size_t events_ = 0;
  std::size_t rowWords_ = 0;
};

} // namespace tacit::localize
