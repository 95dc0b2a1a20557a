#include "localize/surprise.h"

#include "localize/moments.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace tacit::localize {
namespace {

constexpr std::size_t kStepsSoonAfter = 15;

/// An event without a value, and the novelty of all the events before it.
struct Stage {
  SiteId site = 0;
  double novelty = 0;
};

/// The last has no site, and the novelty of the whole run.
std::vector<Stage> stagesOf(const Scene& scene, const Story& story) {
  const Moments novelties = allNovelties(scene, story);
  std::vector<Stage> stages;
  auto next = novelties.begin();
  double novelty = 0;
  for (std::size_t i = 0; i < story.events.size(); ++i) {
    const SiteId site = story.events[i].site;
    if (!scene.program.site(site).hasValue()) stages.push_back({site, novelty});
    if (next != novelties.end() && next->event == i) novelty += next++->chance;
  }
  stages.push_back({model::kNone, novelty});
  return stages;
}

struct Standing {
  bool hasRun = false;
  double noveltyBefore = 0;
  double after = 0;
  std::size_t remaining = 0;
};

std::vector<Standing> standingsIn(const Scene& scene, const Story& story) {
  const std::vector<Stage> stages = stagesOf(scene, story);
  const std::size_t end = stages.size() - 1;
  std::vector<Standing> standings(scene.spectrum.lines().size());
  for (std::size_t i = 0; i < end; ++i) {
    const double soon = stages[std::min(i + kStepsSoonAfter, end)].novelty;
    const auto note = [&](LineId line) {
      Standing& own = standings[line];
      if (!std::exchange(own.hasRun, true)) own.noveltyBefore = stages[i].novelty;
      own.after = std::max(own.after, (soon - stages[i].novelty) / (1 + soon));
      own.remaining = end - i;
    };
    if (const LineId line = scene.spectrum.lineOf(stages[i].site); line != model::kNone) note(line);
    for (const LineId line : scene.spectrum.linesFrom(stages[i].site)) note(line);
  }
  return standings;
}

} // namespace

Surprise measureSurprise(const Scene& scene) {
  const std::size_t size = scene.spectrum.lines().size();
  Surprise surprise{ByLine(size), ByLine(size), ByLine(size)};
  std::vector<unsigned> runs(size);
  double longest = 0;
  for (const Story& story : scene.evidence.stories) {
    const std::vector<Standing> standings = standingsIn(scene, story);
    for (LineId line = 0; line < size; ++line) {
      const Standing& own = standings[line];
      if (!own.hasRun) continue;
      const auto average = [share = 1.0 / ++runs[line]](double& mean, double value) {
        mean += share * (value - mean);
      };
      average(surprise.before[line], std::log1p(own.noveltyBefore));
      average(surprise.after[line], own.after);
      average(surprise.remaining[line], std::log1p(own.remaining));
      longest = std::max(longest, surprise.remaining[line]);
    }
  }
  // A line of runs whose order was not kept must not look as if it came last.
  for (LineId line = 0; line < size; ++line)
    if (runs[line] == 0) surprise.remaining[line] = longest;
  return surprise;
}

} // namespace tacit::localize
