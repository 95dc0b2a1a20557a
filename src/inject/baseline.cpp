#include "inject/baseline.h"

#include "base/error.h"
#include "base/text.h"
#include "wire/shadow.h"

#include <algorithm>
#include <fmt/core.h>
#include <numeric>
#include <utility>

namespace tacit::inject {
namespace {

std::string lastLineOf(std::string_view output) {
  const std::vector<std::string_view> lines = splitLines(trimmed(output));
  return lines.empty() ? "" : " after '" + std::string(lines.back().substr(0, 200)) + "'";
}

std::string noteOnStranger(const std::string& name) {
  return (name.empty() ? "code that was compiled without the checks" : name) +
         " may write memory unseen, so once it has run, what it could reach is not checked";
}

} // namespace

Baseline::Baseline(Rig& rig, Overlays& overlays)
    : rig_(rig), surveyor_(overlays.forSurvey()), trials_(rig.runs().size()) {
  survey();
  overlays.collectModules();
  unchecked_ = overlays.unchecked(sites_);
  rig.expectSites(sites_.sites.size());
  takeCensus();
  findHarmlessOverlaps();
}

std::vector<std::size_t> Baseline::allRuns() const {
  std::vector<std::size_t> runs(trials_.size());
  std::iota(runs.begin(), runs.end(), 0);
  return runs;
}

void Baseline::survey() {
  rig_.forEach("runs surveyed", trials_.size(), [&](Station& station, std::size_t run) {
    const Trial& trial = trials_[run] = rig_.perform(station, run, {.overlay = surveyor_.path});
    const std::string& name = rig_.runs()[run].name;
    if (trial.misfits != 0)
      throw Error("'" + name + "' runs code from another version of tacit-cc; build it again");
    if (trial.timedOut || trial.signal() != 0)
      throw Error("even without a fault, '" + name + "' is " + trial.ending() +
                  lastLineOf(trial.output) + "; mend it or leave it out");
  });
  const auto isPlain = [](const Trial& trial) { return trial.adopted == 0; };
  const auto plain = std::ranges::find_if(trials_, isPlain);
  if (plain == trials_.end()) return;
  const std::string& name = rig_.runs()[plain - trials_.begin()].name;
  const auto count = static_cast<std::size_t>(std::ranges::count_if(trials_, isPlain));
  if (count == trials_.size())
    throw Error(fmt::format("'{}' runs no program that was built with --tacit-inject{}; compile "
                            "and link it with 'tacit-cc --tacit-inject', and not with -static",
                            name,
                            plain->status == 0 ? ""
                                               : " (it ends with " + plain->ending() +
                                                     lastLineOf(plain->output) + ')'));
  notes_.push_back(fmt::format("{} had no program that was built with --tacit-inject, such as '{}'",
                               counted(count, "run"), name));
}

void Baseline::refuse(Station& station, std::size_t run, const Trial& odd) {
  const std::string& name = rig_.runs()[run].name;
  if (odd.output.find(wire::kNoRoomForShadow) != std::string::npos)
    throw Error("the checks of memory need 16 TB of addresses, which '" + name +
                "' cannot reserve; lift 'ulimit -v' and allow overcommit, or measure without them, "
                "as with --plain");
  const Trial& first = trials_[run];
  const Trial again = rig_.perform(station, run, {.overlay = surveyor_.path});
  const bool varies = !again.behavesLike(first);
  throw Error(fmt::format(
      "the fault-free output of '{}' varies between runs{}: {}; a fault's effect could not be told "
      "from that, so {}",
      name, varies ? "" : ", as when its code is compiled again",
      differenceBetween(first, varies ? again : odd),
      varies ? "make it repeatable or filter it"
             : "keep addresses, times and unset values out of it, or raise --memory"));
}

Trial Baseline::repeat(Station& station, std::size_t run, const Overlay& overlay) {
  Trial trial =
      rig_.perform(station, run, {.overlay = overlay.path, .mode = wire::fault::Mode::Census});
  if (!trial.behavesLike(trials_[run])) refuse(station, run, trial);
  return trial;
}

void Baseline::takeCensus() {
  rig_.forEach("runs counted", trials_.size(), [&](Station& station, std::size_t run) {
    trials_[run] = repeat(station, run, unchecked_);
  });
  if (std::ranges::all_of(trials_, [](const Trial& trial) { return trial.counts.empty(); }))
    throw Error("the runs reach no fault site; see that --tacit-only and --tacit-skip leave some");
  if (std::ranges::all_of(trials_, [](const Trial& trial) { return trial.output.empty(); }))
    notes_.emplace_back("the runs print nothing, so no wrong output can be seen; if they write a "
                        "file, have them print it too");
  if (!rig_.fixesAddresses())
    notes_.emplace_back("this system does not let a program's addresses be fixed, so a flipped "
                        "pointer may end differently when the seed is used again");
}

/// A run that gets many of the faults would hold up the other workers. It can overlap with itself
/// if it writes no file, which shows when it does the same although it cannot.
void Baseline::findHarmlessOverlaps() {
  const unsigned jobs = rig_.options().jobs;
  if (jobs == 1) return;
  std::uint64_t steps = 0;
  for (const Trial& trial : trials_) steps += trial.steps;
  std::vector<std::size_t> large = allRuns();
  std::erase_if(large, [&](std::size_t run) { return trials_[run].steps * 4 * jobs < steps; });
  for (const std::size_t run : large) {
    rig_.forEach("runs tried", 1, [&](Station& station, std::size_t) {
      collect::Run unwriting = rig_.runs()[run];
      unwriting.command.insert(unwriting.command.begin(),
                               {"/bin/sh", "-c", R"(ulimit -f 0 && exec "$@")", "sh"});
      const Order order{.overlay = surveyor_.path, .seconds = 10 * (trials_[run].seconds + 1)};
      if (station.perform(unwriting, order).behavesLike(trials_[run])) rig_.allowOverlap(run);
    });
  }
}

std::vector<std::vector<Firing>> Baseline::firingsUnder(const Overlay& overlay,
                                                        std::span<const std::size_t> runs) {
  std::vector<std::vector<Firing>> firings(runs.size());
  rig_.forEach("runs checked", runs.size(), [&](Station& station, std::size_t index) {
    Trial trial = repeat(station, runs[index], overlay);
    firings[index] = std::move(trial.firings);
    const std::scoped_lock lock(notesMutex_);
    if (trial.stranger && !std::exchange(metStranger_, true))
      notes_.push_back(noteOnStranger(*trial.stranger));
    if (trial.counts != trials_[runs[index]].counts && !std::exchange(stepsVary_, true))
      notes_.push_back("'" + rig_.runs()[runs[index]].name +
                       "' does not take the same steps each "
                       "time, so a fault may not strike alike in its two runs, or when replayed");
  });
  return firings;
}

void Baseline::confirm(std::span<const std::size_t> runs) {
  rig_.forEach("runs confirmed", runs.size(), [&](Station& station, std::size_t index) {
    repeat(station, runs[index], unchecked_);
  });
}

} // namespace tacit::inject
