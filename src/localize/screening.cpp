#include "localize/screening.h"

#include "localize/wording.h"

#include <algorithm>
#include <bitset>

namespace tacit::localize {
namespace {

constexpr std::size_t kMostSelected = 16;

using Stories = std::bitset<kMostStories>;

struct Violations {
  SiteId site = 0;
  Stories range;
  Stories bitmask;
  Stories bloom;
  /// Of the screeners that count.
  Stories alarms;
  /// Summed over the stories in which an alarm follows the fault.
  double distance = 0;
  std::uint32_t afterFault = 0;
  /// Summed over the stories with an alarm: how many other points had one before.
  std::size_t lateness = 0;
};

void noteViolated(Violations& point, const Screeners& violated, std::size_t story) {
  if (violated.range) point.range.set(story);
  if (violated.bitmask) point.bitmask.set(story);
  if (violated.bloom) point.bloom.set(story);
}

void noteAlarm(Violations& point, std::size_t story, std::size_t earlierAlarms,
               std::optional<std::uint32_t> stepsSinceFault) {
  point.alarms.set(story);
  point.lateness += earlierAlarms;
  point.distance += stepsSinceFault.value_or(0);
  point.afterFault += stepsSinceFault ? 1 : 0;
}

std::vector<Violations> violationsIn(const Scene& scene, const std::optional<Screeners>& chosen,
                                     LineId fault) {
  std::map<SiteId, Violations> bySite;
  for (std::size_t story = 0; story < scene.evidence.stories.size(); ++story) {
    std::optional<std::uint32_t> stepsSinceFault;
    std::size_t alarms = 0;
    for (const Event& event : scene.evidence.stories[story].events) {
      const model::Site& site = scene.program.site(event.site);
      if (stepsSinceFault && site.isStep()) ++*stepsSinceFault;
      if (!stepsSinceFault && std::ranges::count(scene.spectrum.linesFrom(event.site), fault) != 0)
        stepsSinceFault = 0;
      if (!site.hasValue() || scene.spectrum.isLeftOut(event.site)) continue;
      const SiteValues& values = scene.evidence.values[event.site];
      const Screeners violated = values.violatedBy(screenOf(event.value));
      if (!violated.any()) continue;
      Violations& own = bySite[event.site];
      noteViolated(own, violated, story);
      if (own.alarms[story] || !(violated & chosen.value_or(values.trusted())).any()) continue;
      noteAlarm(own, story, alarms++, stepsSinceFault);
    }
  }
  std::vector<Violations> all;
  all.reserve(bySite.size());
  for (auto& [site, violations] : bySite) {
    violations.site = site;
    all.push_back(violations);
  }
  return all;
}

/// Ranks the lines by Ochiai as if exactly some of the stories had failed.
class Diagnosis {
public:
  explicit Diagnosis(const Scene& scene)
      : spectrum_(scene.spectrum), reachedBy_(spectrum_.lines().size()) {
    for (std::size_t story = 0; story < scene.evidence.stories.size(); ++story)
      for (const LineId line :
           spectrum_.linesOfRun(scene.evidence.runs[scene.evidence.stories[story].run]))
        reachedBy_[line].set(story);
  }

  /// Half of a tie counts, so an oracle that tells nothing costs 0.5.
  double cost(const Stories& failing, LineId fault) {
    const auto [known, isNew] = costs_.try_emplace(failing);
    if (!isNew) return known->second;
    const double own = score(failing, fault);
    double ahead = 0;
    std::size_t others = 0;
    for (LineId line = 0; line < reachedBy_.size(); ++line) {
      if (line == fault || spectrum_.lines()[line].ran.total() == 0) continue;
      ++others;
      const double other = score(failing, line);
      ahead += other > own ? 1 : other == own ? 0.5 : 0;
    }
    return known->second = others == 0 ? 0 : ahead / static_cast<double>(others);
  }

private:
  double score(const Stories& failing, LineId line) const {
    const auto withFailed = [](const Runs& runs, const Stories& stories) {
      const auto failed = static_cast<std::uint32_t>(stories.count());
      return Runs{runs.total() - failed, failed};
    };
    return suspiciousness(Formula::Ochiai,
                          withFailed(spectrum_.lines()[line].ran, failing & reachedBy_[line]),
                          withFailed(spectrum_.totals(), failing));
  }

  const Spectrum& spectrum_;
  std::vector<Stories> reachedBy_;
  std::unordered_map<Stories, double> costs_;
};

/// Greedily covers the failures that any point detects, with the points least likely to cry wolf.
void select(const Scene& scene, std::span<const Violations> violations,
            std::span<ScreenedPoint> points) {
  Stories covered;
  for (std::size_t round = 0; round < kMostSelected; ++round) {
    const auto worth = [&](const Violations& each) {
      return static_cast<double>((each.alarms & ~covered).count()) /
             (1.0 + scene.evidence.values[each.site].rareClasses());
    };
    const auto best = std::ranges::max_element(violations, {}, worth);
    if (best == violations.end() || worth(*best) == 0) return;
    covered |= best->alarms;
    points[best - violations.begin()].selected = true;
  }
}

double scoreOfViolations(const Scene& scene, const Violations& violations) {
  const Runs runs{scene.evidence.values[violations.site].rareClasses(),
                  static_cast<std::uint32_t>(violations.alarms.count())};
  return suspiciousness(
      Formula::Ochiai, runs,
      {scene.spectrum.totals().passed, static_cast<std::uint32_t>(scene.evidence.stories.size())});
}

} // namespace

std::vector<ScreenedPoint> measureScreeners(const Scene& scene,
                                            const std::optional<Screeners>& chosen, LineId fault,
                                            std::span<FailedRun> failures) {
  std::vector<Violations> all = violationsIn(scene, chosen, fault);
  std::ranges::sort(all, {}, [&](const Violations& each) {
    const model::Site& site = scene.program.site(each.site);
    return std::tuple(-scoreOfViolations(scene, each), each.lateness,
                      std::string_view(scene.program.functionOf(each.site).symbol), site.kind,
                      site.ordinal);
  });
  Diagnosis diagnosis(scene);
  std::vector<ScreenedPoint> points;
  for (const Violations& each : all) {
    const model::Site& site = scene.program.site(each.site);
    ScreenedPoint point;
    static_cast<Location&>(point) = scene.locateSite(each.site);
    point.id = model::idOf(site, scene.program.functionOf(each.site));
    point.what = describeValue(site, scene.sourceOf(each.site));
    point.violations = each.alarms.count();
    point.range = each.range.count();
    point.bitmask = each.bitmask.count();
    point.bloom = each.bloom.count();
    if (fault != model::kNone && each.alarms.any()) {
      point.cost = diagnosis.cost(each.alarms, fault);
      point.distance = each.afterFault == 0 ? -1 : each.distance / each.afterFault;
    }
    for (std::size_t story = 0; story < failures.size(); ++story) {
      FailedRun& run = failures[story];
      for (const auto& [stories, list] : {std::pair(&each.range, &run.range),
                                          {&each.bitmask, &run.bitmask},
                                          {&each.bloom, &run.bloom},
                                          {&each.alarms, &run.alarms}})
        if (stories->test(story)) list->push_back(points.size());
    }
    points.push_back(std::move(point));
  }
  select(scene, all, points);
  return points;
}

std::vector<double> scoresByScreeners(const Scene& scene, const std::optional<Screeners>& chosen) {
  std::vector<double> scores(scene.spectrum.lines().size());
  for (const Violations& each : violationsIn(scene, chosen, model::kNone)) {
    const LineId line = scene.spectrum.lineOf(each.site);
    if (line == model::kNone || each.alarms.none()) continue;
    // Among equals, the one that is violated first is nearer to the cause.
    const double lateness =
        static_cast<double>(each.lateness) / static_cast<double>(each.alarms.count());
    scores[line] =
        std::max(scores[line], scoreOfViolations(scene, each) * (0.9 + (0.1 / (1 + lateness))));
  }
  return scores;
}

} // namespace tacit::localize
