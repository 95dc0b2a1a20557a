// The things that a run can do, each scored by how well it tells failing runs from passing ones.
#pragma once

#include "localize/verdict.h"

namespace tacit::localize {

/// The logarithm of how much likelier the outcomes are if only the runs that did something can
/// fail, each with some unknown chance, than if all can. Unlike a ratio of counts it grows with the
/// number of runs, so what one failing run did by accident weighs little.
double gainOf(const Runs& some, const Runs& all);

/// Passing a site, taking a path, or having a value in a range.
struct Symptom {
  /// For a path, its last step. `model::kNone` if there is no symptom.
  SiteId site = model::kNone;
  NodeId path = PathTree::kRoot;
  std::int64_t least = 0;
  std::int64_t most = 0;
  Runs runs;
  /// Less a charge for having been picked among many.
  double gain = 0;

  bool exists() const { return site != model::kNone; }
  void raiseTo(const Symptom& other) {
    if (other.gain > gain) *this = other;
  }
};

class Symptoms {
public:
  explicit Symptoms(const Scene& scene);

  /// Taking exactly this path.
  Symptom ofPath(NodeId path) const;
  /// The strongest that a value at this site can show, and that this value shows.
  Symptom ofValues(SiteId site) const;
  Symptom ofValue(SiteId site, std::int64_t value) const;
  /// Having exactly this value.
  Symptom ofExactly(SiteId site, std::int64_t value) const;
  /// The strongest that has appeared with the event.
  Symptom ofEvent(const Event& event) const;

  /// The gain of running the line.
  double ofLine(LineId line) const;

  /// The highest gain of all. The program's own verdict does not count, and gains no more.
  double best() const { return best_; }

private:
  void scorePaths();
  void scoreValues(SiteId site);
  double bestGain(bool withVerdicts) const;
  Symptom capped(Symptom symptom) const;

  const Scene& scene_;
  std::vector<Verdict> verdicts_;
  /// By node: its gain, and the best of its suffixes.
  std::vector<double> pathGains_;
  std::vector<NodeId> bestSuffixes_;
  /// By site, and then as its classes.
  std::vector<std::vector<Symptom>> byClass_;
  double best_ = 0;
};

} // namespace tacit::localize
