// What the runs do without a fault.
#pragma once

#include "inject/overlays.h"

namespace tacit::inject {

/// Every method throws `Error` for a run that does not behave the same each time.
class Baseline {
public:
  /// Also throws for a program that was not built with `--tacit-inject`.
  Baseline(Rig& rig, Overlays& overlays);

  const model::SiteMap& sites() const { return sites_; }
  const Overlay& unchecked() const { return unchecked_; }
  /// With the count of each site.
  const std::vector<Trial>& trials() const { return trials_; }
  const std::vector<std::string>& notes() const { return notes_; }

  /// The checks that fire in each of those runs.
  std::vector<std::vector<Firing>> firingsUnder(const Overlay& overlay,
                                                std::span<const std::size_t> runs);

  /// Performs those runs once more. What varies slowly, such as the time of day, shows by now.
  void confirm(std::span<const std::size_t> runs);

  std::vector<std::size_t> allRuns() const;

private:
  void survey();
  void takeCensus();
  void findHarmlessOverlaps();
  Trial repeat(Station& station, std::size_t run, const Overlay& overlay);
  [[noreturn]] void refuse(Station& station, std::size_t run, const Trial& odd);

  Rig& rig_;
  Overlay surveyor_;
  Overlay unchecked_;
  model::SiteMap sites_;
  std::vector<Trial> trials_;
  std::vector<std::string> notes_;
  std::mutex notesMutex_;
  bool stepsVary_ = false;
  bool metStranger_ = false;
};

} // namespace tacit::inject
