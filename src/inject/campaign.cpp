#include "inject/campaign.h"

#include "base/error.h"
#include "base/text.h"
#include "inject/harden.h"
#include "inject/journal.h"
#include "inject/statistics.h"

#include <algorithm>
#include <fmt/core.h>

namespace tacit::inject {
namespace {

void noteLeftOut(Result& result) {
  const auto isLeftOut = [](const Detector& each) { return !each.leftOut.empty(); };
  const auto first = std::ranges::find_if(result.detectors, isLeftOut);
  if (first == result.detectors.end()) return;
  result.notes.push_back(fmt::format(
      "--tacit-enforce leaves out {}, and so does the campaign; the first is at {}:{} ({})",
      counted(std::ranges::count_if(result.detectors, isLeftOut), "detector"), result.specPath,
      first->specLine, first->leftOut));
}

} // namespace

Campaign::Campaign(Rig& rig, const SpecFile& file, spec::Spec spec, std::uint64_t seed)
    : rig_(rig), file_(file), spec_(std::move(spec)), overlays_(rig), baseline_(rig, overlays_),
      injector_(rig, baseline_, prepareChecks(seed), result_) {}

Overlay Campaign::prepareChecks(std::uint64_t seed) {
  if (file_.hardens) spec_.hardening = impliedHardening(spec_, baseline_.sites());
  result_ = {.specPath = spec_.path,
             .hardens = file_.hardens,
             .seed = seed,
             .sites = baseline_.sites(),
             .detectors = detectorsOf(spec_)};
  for (const collect::Run& run : rig_.runs()) result_.runs.push_back(run.name);
  Overlay checked = overlays_.checked(file_);
  markLeftOut(result_.detectors, checked.remarks);
  return checked;
}

/// In an overlay any variable may change at any site, so there the optimiser could prove nothing.
void Campaign::findProvedChecks(Result& result) {
  if ((spec_.hardening.redundant && !file_.hardens) || spec_.entries.empty()) return;
  const std::set<std::string> kept = overlays_.optimisedChecks(file_);
  std::size_t applied = 0;
  for (Detector& detector : result.detectors) {
    detector.isProvedAway =
        detector.steadyName.empty() && detector.leftOut.empty() && !kept.contains(detector.id);
    applied += detector.isProvedAway && detector.pathCoverage ? 1 : 0;
  }
  if (file_.hardens) return;
  for (Fault& fault : result.faults)
    std::erase_if(fault.detections, [&](const Detection& detection) {
      return result.detectors[detection.detector].isProvedAway;
    });
  if (applied != 0)
    result.notes.push_back("--tacit-enforce drops " + counted(applied, "check") +
                           " that the compiler can prove, so those detect nothing here; "
                           "--tacit-harden or a line 'redundant' in the spec keeps them");
}

Result Campaign::run(std::uint64_t faults, bool fresh,
                     const std::function<void(std::size_t)>& resumed) {
  Result result = result_;
  measureDetectors(spec_, baseline_, overlays_, result);
  Journal journal(rig_.options().cache / fmt::format("{:016x}.journal", injector_.key()), fresh);
  std::vector<std::uint64_t> wanted;
  for (std::uint64_t number = 1; number <= faults; ++number)
    if (!journal.faults().contains(number)) wanted.push_back(number);
  if (wanted.size() != faults) resumed(faults - wanted.size());
  rig_.forEach("faults", wanted.size(), [&](Station& station, std::size_t index) {
    journal.add(injector_.inject(station, wanted[index]).fault);
  });

  std::set<std::size_t> struck;
  for (std::uint64_t number = 1; number <= faults; ++number)
    struck.insert(result.faults.emplace_back(journal.faults().at(number)).run);
  try {
    baseline_.confirm(std::vector(struck.begin(), struck.end()));
  } catch (const Error&) {
    journal.discard();
    throw;
  }
  result.notes = baseline_.notes();
  if (std::ranges::none_of(result.detectors,
                           [](const Detector& each) { return each.pathCoverage.has_value(); }))
    result.notes.push_back("no line of " + result.specPath + " applies to the code that ran");
  noteLeftOut(result);
  findProvedChecks(result);
  summarise(result);
  return result;
}

Experiment Campaign::replay(std::uint64_t number) {
  Experiment experiment;
  rig_.forEach("faults", 1, [&](Station& station, std::size_t) {
    experiment = injector_.inject(station, number);
  });
  if (!file_.hardens) {
    Result result = result_;
    result.faults = {experiment.fault};
    findProvedChecks(result);
    experiment.fault = result.faults.front();
  }
  return experiment;
}

} // namespace tacit::inject
