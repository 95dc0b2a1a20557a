// Runs one fault without the detectors and with them.
#pragma once

#include "inject/detectors.h"
#include "inject/draw.h"

namespace tacit::inject {

struct Experiment {
  Fault fault;
  /// How the output or the status differs from the fault-free run's, if it does.
  std::string difference;
};

/// `stepLimit` is the one that the faulty run had.
Outcome classify(const Trial& faulty, const Trial& faultFree, std::uint64_t stepLimit);

class Injector {
public:
  /// Counts the false alarms into `result`, which has the detectors and the seed.
  Injector(Rig& rig, Baseline& baseline, Overlay checked, Result& result);

  /// Several threads may call it at once, each with its own station.
  Experiment inject(Station& station, std::uint64_t number);

  /// Changes with anything that would change a fault or its outcome.
  std::uint64_t key() const;

private:
  Order orderFor(const Moment& moment) const;
  std::vector<Detection> detect(Station& station, std::uint32_t run, Order order,
                                const wire::fault::Aim& aim);

  Rig& rig_;
  const Baseline& baseline_;
  Overlay checked_;
  std::uint64_t seed_;
  Moments moments_;
  DetectorIndex index_;
  /// By run, the detectors that fire without a fault.
  std::vector<std::set<std::uint32_t>> falseAlarms_;
};

} // namespace tacit::inject
