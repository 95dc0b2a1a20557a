// Budgeted maximum coverage is NP-hard. Taking the best gain for the cost each time comes near it.
#include "inject/selection.h"

#include "inject/statistics.h"
#include "spec/hardening.h"

#include <algorithm>
#include <queue>

namespace tacit::inject {
namespace {

/// In faults: what a tight detector that always applies is worth before it has caught any. A
/// campaign is a sample, so a cheap one that it never put to the test is still worth having.
constexpr double kPriorFaults = 0.2;
/// A claim mostly catches what a `steady` name would.
constexpr double kPriorFaultsOfClaim = 0.02;
/// To catch a masked fault shows that a value is in use, where another bit might do harm.
constexpr double kMaskedWorth = 0.25;
/// Of the overhead that is allowed. A budget is a limit, and a real build may cost more than was
/// estimated.
constexpr double kSpentShare = 0.85;
/// So that one that never ran has a finite worth.
constexpr double kLeastCost = 1e-6;

/// The kinds of detector of which the first pays for all, and which a choice may draw on.
struct Kinds {
  bool memory = false;
  bool claims = false;
};

class Chooser {
public:
  Chooser(const Result& result, Kinds kinds)
      : result_(result), kinds_(kinds), caught_(result.detectors.size()),
        isCovered_(result.faults.size()) {
    for (std::size_t index = 0; index < result.faults.size(); ++index)
      for (const Detection& detection : result.faults[index].detections)
        caught_[detection.detector].push_back(index);
  }

  Selection choose(double budget) {
    std::priority_queue<std::pair<double, std::uint32_t>> queue;
    for (std::uint32_t index = 0; index < result_.detectors.size(); ++index)
      if (isEligible(result_.detectors[index])) queue.emplace(worthOf(index), index);
    Selection selection{.budget = budget};
    const double shared =
        (kinds_.memory ? result_.shadowCost : 0) + (kinds_.claims ? result_.freesCost : 0);
    for (double left = ((budget - 1) * kSpentShare) - shared; !queue.empty();) {
      const auto [earlierWorth, index] = queue.top();
      queue.pop();
      if (earlierWorth == 0 || result_.detectors[index].cost > left) continue;
      // Worth only falls as others are chosen, so it is enough to bring the best up to date.
      if (const double worth = worthOf(index); worth < earlierWorth) {
        queue.emplace(worth, index);
        continue;
      }
      left -= result_.detectors[index].cost;
      selection.detectors.push_back(index);
      for (const std::size_t fault : caught_[index]) isCovered_[fault] = true;
    }
    for (std::size_t index = 0; index < result_.faults.size(); ++index)
      if (result_.faults[index].isHarmful() && !result_.faults[index].detections.empty())
        selection.kept.add(isCovered_[index]);
    selection.overhead = overheadOf(result_, selection.detectors);
    return selection;
  }

private:
  bool isEligible(const Detector& detector) const {
    return detector.falseAlarms == 0 && (detector.pathCoverage || detector.detected.hits != 0) &&
           (kinds_.memory || detector.steadyName != spec::kAllMemory) &&
           (kinds_.claims || !detector.steadyName.empty());
  }

  double worthOf(std::uint32_t index) const {
    const Detector& detector = result_.detectors[index];
    double news = 0;
    for (const std::size_t fault : caught_[index])
      if (!isCovered_[fault]) news += result_.faults[fault].isHarmful() ? 1 : kMaskedWorth;
    const double prior = (detector.steadyName.empty() ? kPriorFaultsOfClaim : kPriorFaults) *
                         detector.pathCoverage.value_or(0) * detector.tightness;
    return (news + prior) / std::max(detector.cost, kLeastCost);
  }

  const Result& result_;
  Kinds kinds_;
  /// By detector.
  std::vector<std::vector<std::size_t>> caught_;
  std::vector<bool> isCovered_;
};

} // namespace

Selection select(const Result& result, double budget) {
  // A greedy choice cannot weigh a cost that many detectors share.
  std::optional<Selection> best;
  for (const bool memory : {false, true}) {
    for (const bool claims : {true, false}) {
      Selection selection = Chooser(result, {memory, claims}).choose(budget);
      if (!best || selection.kept.hits > best->kept.hits) best = std::move(selection);
    }
  }
  return *best;
}

spec::Spec subsetOf(spec::Spec spec, const std::set<std::string>& ids) {
  for (spec::Entry& entry : spec.entries)
    std::erase_if(entry.lines, [&](const spec::Line& line) {
      return line.origin != spec::Line::Origin::Rejected && !ids.contains(spec::idOf(entry, line));
    });
  std::erase_if(spec.entries, [](const spec::Entry& entry) { return entry.lines.empty(); });
  for (spec::Steady& steady : spec.hardening.steady)
    std::erase_if(steady.names, [&](const std::string& name) {
      return !ids.contains(spec::steadyId(steady.function, name));
    });
  std::erase_if(spec.hardening.steady, [](const spec::Steady& each) { return each.names.empty(); });
  return spec;
}

} // namespace tacit::inject
