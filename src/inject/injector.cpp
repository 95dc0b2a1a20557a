#include "inject/injector.h"

#include "base/bytes.h"
#include "base/error.h"
#include "base/hash.h"
#include "base/text.h"

#include <algorithm>
#include <cmath>

namespace tacit::inject {
namespace {

/// A run hangs once it has taken this many times its steps, and so many more.
constexpr std::uint64_t kStepFactor = 10;
constexpr std::uint64_t kSpareSteps = 100'000;
/// The same in time, for a run that is stuck where there are no sites.
constexpr double kTimeFactor = 50;
constexpr double kSpareSeconds = 10;
constexpr std::size_t kSpareOutput = 65536;
constexpr std::uint32_t kMostDraws = 200;

} // namespace

Outcome classify(const Trial& faulty, const Trial& faultFree, std::uint64_t stepLimit) {
  if (faulty.timedOut || faulty.steps > stepLimit || faulty.signal() == SIGXCPU)
    return Outcome::Hang;
  // A pipeline or a script can hide how the program ended.
  if ((faulty.status != faultFree.status && faulty.status != 0) ||
      faulty.unfinished > faultFree.unfinished)
    return Outcome::Crash;
  return faulty.behavesLike(faultFree) ? Outcome::Masked : Outcome::Silent;
}

Injector::Injector(Rig& rig, Baseline& baseline, Overlay checked, Result& result)
    : rig_(rig), baseline_(baseline), checked_(std::move(checked)), seed_(result.seed),
      moments_(baseline.trials()), index_(indexOf(result.detectors)) {
  for (const std::vector<Firing>& firings : baseline.firingsUnder(checked_, baseline.allRuns())) {
    const bool hasSites = !baseline.trials()[falseAlarms_.size()].counts.empty();
    std::set<std::uint32_t>& alarms = falseAlarms_.emplace_back();
    for (const Firing& firing : firings)
      if (const auto found = index_.find(firing.id); found != index_.end())
        alarms.insert(found->second);
    for (const std::uint32_t detector : alarms) ++result.detectors[detector].falseAlarms;
    if (hasSites) result.falseAlarms.add(!alarms.empty());
  }
}

std::uint64_t Injector::key() const {
  ByteWriter all;
  for (const std::uint64_t value : {checked_.key, seed_, rig_.options().memoryBytes})
    all.number(value);
  all.integer(std::llround(std::min(rig_.options().timeout.value_or(0), 1e9) * 1000));
  for (std::size_t run = 0; run < rig_.runs().size(); ++run) {
    const Trial& trial = baseline_.trials()[run];
    all.text(rig_.runs()[run].name);
    all.number(stableHash(trial.output));
    all.integer(trial.status);
    all.number(trial.counts.size());
    for (const auto& [site, count] : trial.counts) {
      all.number(site);
      all.number(count);
    }
  }
  return stableHash(all.bytes());
}

Order Injector::orderFor(const Moment& moment) const {
  const Trial& faultFree = baseline_.trials()[moment.run];
  return {.overlay = baseline_.unchecked().path,
          .mode = wire::fault::Mode::Draw,
          .site = moment.site,
          .execution = moment.execution,
          .seed = moment.seed,
          .stepLimit = (kStepFactor * faultFree.steps) + kSpareSteps,
          .seconds = (kTimeFactor * faultFree.seconds) + kSpareSeconds,
          .outputBytes = faultFree.output.size() + kSpareOutput};
}

std::vector<Detection> Injector::detect(Station& station, std::uint32_t run, Order order,
                                        const wire::fault::Aim& aim) {
  order.overlay = checked_.path;
  order.mode = wire::fault::Mode::Repeat;
  order.aim = aim;
  const Trial trial = rig_.perform(station, run, order);
  std::vector<Detection> detections;
  std::set<std::uint32_t> seen = falseAlarms_[run];
  for (const Firing& firing : trial.firings) {
    const auto found = index_.find(firing.id);
    if (found != index_.end() && trial.struckAt != 0 && firing.step >= trial.struckAt &&
        seen.insert(found->second).second)
      detections.push_back({found->second, firing.step - trial.struckAt});
  }
  return detections;
}

Experiment Injector::inject(Station& station, std::uint64_t number) {
  // At some moments no variable is in scope.
  for (std::uint32_t attempt = 0; attempt < kMostDraws; ++attempt) {
    const Moment moment = moments_.draw(seed_, number, attempt);
    const Order order = orderFor(moment);
    const Trial trial = rig_.perform(station, moment.run, order);
    const model::SiteMap& map = baseline_.sites();
    if (trial.struckAt == 0 || trial.victim.ownerSite >= map.sites.size()) continue;
    const Trial& faultFree = baseline_.trials()[moment.run];
    Fault fault{.number = number,
                .run = moment.run,
                .site = moment.site,
                .execution = moment.execution,
                .victim = trial.victim.text.data(),
                .bit = trial.victim.bit,
                .inRegister = trial.victim.inRegister != 0,
                .outcome = classify(trial, faultFree, order.stepLimit),
                .detections = detect(station, moment.run, order, trial.aim)};
    if (trial.aim.depth != wire::fault::Aim::kGlobal)
      fault.owner = map.sites[trial.victim.ownerSite].function;
    if (trial.steps > order.stepLimit)
      fault.ending = "stopped after " + counted(order.stepLimit, "step");
    else if (trial.timedOut)
      fault.ending = "stopped at the limit on time";
    else if (fault.outcome == Outcome::Crash)
      fault.ending = trial.status != faultFree.status ? trial.ending() : "a process died";
    const bool isSilent = fault.outcome == Outcome::Silent;
    return {std::move(fault), isSilent ? differenceBetween(faultFree, trial) : ""};
  }
  throw Error("the runs have hardly a moment with a variable to strike; give them more to do");
}

} // namespace tacit::inject
