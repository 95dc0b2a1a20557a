#include "localize/onset.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace tacit::localize {
namespace {

constexpr double kDecayForStep = 0.75;
constexpr double kDecayForLine = 0.8;
constexpr double kDecayForNewStep = 0.93;
constexpr double kFaintest = 0.02;
constexpr double kDecayForLink = 0.3;
constexpr int kLinksInASlice = 5;
constexpr double kNegligibleWeight = 0.0005;

using Weights = std::map<LineId, double>;

void raise(Weights& weights, LineId line, double weight) {
  if (line != model::kNone) weights[line] = std::max(weights[line], weight);
}

/// The lines of `steps`, the latest weighing most. The last step's end at `stop`.
Weights linesAlong(const Scene& scene, std::span<const SiteId> steps, double decay, LineId stop) {
  Weights weights;
  double weight = 1;
  for (std::size_t i = steps.size(); i-- > 0; weight *= decay) {
    raise(weights, scene.spectrum.lineOf(steps[i]), weight);
    for (const LineId line : scene.spectrum.linesFrom(steps[i])) {
      raise(weights, line, weight);
      if (line == stop && i + 1 == steps.size()) break;
    }
  }
  return weights;
}

class OnsetFinder {
public:
  OnsetFinder(const Scene& scene, const Flow& flow)
      : scene_(scene), flow_(flow), size_(scene.spectrum.lines().size()),
        share_(1.0 / std::max(1.0, static_cast<double>(scene.evidence.stories.size()))) {
    for (ByLine* each :
         {&onset_.at, &onset_.before, &onset_.recent, &earlier_, &onset_.above, &onset_.below})
      each->resize(size_);
  }

  void follow(const Story& story, const Moments& moments) {
    noteEarlier(story, moments);
    for (const auto [index, chance] : moments) {
      const Event& event = story.events[index];
      onsets_[{event.site, event.path}] += share_ * chance;
      if (chance >= kNegligibleWeight)
        noteRecent(std::span(story.events).first(index), share_ * chance);
    }
  }

  Onset finish() && {
    noteBefore();
    for (LineId line = 0; line < size_; ++line)
      if (onset_.at[line] > 0) noteNeighbours(line, onset_.at[line]);
    onset_.feeds = flow_.feedersOf(onset_.at);
    onset_.guards = flow_.guardsOf(onset_.at);
    noteSlice();
    return std::move(onset_);
  }

private:
  void noteEarlier(const Story& story, const Moments& moments) {
    std::vector<bool> hasRun(size_);
    double unexplained = 1;
    auto next = moments.begin();
    for (std::size_t i = 0; i < story.events.size() && unexplained >= kNegligibleWeight; ++i) {
      // The lines that a sign leads to may be the fault itself.
      for (const LineId line : scene_.spectrum.linesFrom(story.events[i].site)) {
        if (!hasRun[line]) earlier_[line] += share_ * unexplained;
        hasRun[line] = true;
      }
      if (next != moments.end() && next->event == i) unexplained -= next++->chance;
    }
  }

  void noteRecent(std::span<const Event> past, double weight) {
    std::set<LineId> noted;
    double nearness = 1;
    for (auto event = past.rbegin(); event != past.rend() && nearness > kFaintest; ++event) {
      if (scene_.program.site(event->site).hasValue()) continue;
      for (const LineId line : scene_.spectrum.linesFrom(event->site))
        if (noted.insert(line).second) onset_.recent[line] += weight * nearness;
      nearness *= kDecayForNewStep;
    }
  }

  void noteSlice() {
    ByLine front = onset_.at;
    onset_.slice = front;
    for (int link = 0; link < kLinksInASlice; ++link) {
      const ByLine feeders = flow_.feedersOf(front);
      const ByLine guards = flow_.guardsOf(front);
      for (LineId line = 0; line < size_; ++line) {
        front[line] = kDecayForLink * (feeders[line] + guards[line]) * earlier_[line];
        onset_.slice[line] += front[line];
      }
    }
  }

  void noteBefore() {
    std::map<std::pair<LineId, SiteId>, double> preceding;
    for (const auto& [where, weight] : onsets_) {
      const auto [site, path] = where;
      const bool isStep = scene_.program.site(site).isStep();
      const LineId own = scene_.spectrum.lineOf(site);
      if (own != model::kNone) onset_.at[own] += weight;
      const std::vector<SiteId> steps =
          scene_.evidence.tree.stepsOf(isStep ? scene_.evidence.tree[path].parent : path);
      for (const auto [line, nearness] : linesAlong(scene_, steps, kDecayForStep, own)) {
        onset_.before[line] += weight * nearness;
        preceding[{line, site}] += weight * nearness;
      }
    }
    onset_.precedes.assign(size_, model::kNone);
    ByLine most(size_);
    for (const auto& [pair, weight] : preceding) {
      if (weight <= most[pair.first]) continue;
      most[pair.first] = weight;
      onset_.precedes[pair.first] = pair.second;
    }
  }

  void noteNeighbours(LineId own, double weight) {
    std::vector<LineId> lines =
        scene_.spectrum.linesOfFunction(scene_.spectrum.lines()[own].function);
    std::erase_if(lines,
                  [&](LineId line) { return scene_.spectrum.lines()[line].ran.failed == 0; });
    const auto place = std::ranges::find(lines, own);
    for (auto line = lines.begin(); line != lines.end(); ++line)
      if (line != place)
        (line < place ? onset_.above : onset_.below)[*line] +=
            weight * std::pow(kDecayForLine, std::abs(line - place) - 1);
  }

  const Scene& scene_;
  const Flow& flow_;
  std::size_t size_;
  double share_;
  std::map<std::pair<SiteId, NodeId>, double> onsets_;
  /// The chance that the line had run by the onset.
  ByLine earlier_;
  Onset onset_;
};

} // namespace

Onset findOnset(const Scene& scene, const Flow& flow,
                const std::function<Moments(const Story&)>& momentsOf) {
  OnsetFinder finder(scene, flow);
  for (const Story& story : scene.evidence.stories) finder.follow(story, momentsOf(story));
  return std::move(finder).finish();
}

std::vector<double> nearnessToTheEnd(const Scene& scene, double decay) {
  std::vector<double> nearness(scene.spectrum.lines().size());
  for (const Story& story : scene.evidence.stories) {
    Weights weights;
    for (const std::vector<SiteId>& steps : story.lastSteps)
      for (const auto [line, weight] : linesAlong(scene, steps, decay, model::kNone))
        raise(weights, line, weight);
    for (const auto [line, weight] : weights)
      nearness[line] += weight / static_cast<double>(scene.evidence.stories.size());
  }
  return nearness;
}

} // namespace tacit::localize
