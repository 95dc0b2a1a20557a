#include "localize/onset.h"

#include "base/hash.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <unordered_set>

namespace tacit::localize {
namespace {

/// No sign is certain, so the next few count too.
constexpr double kSurestSign = 0.6;
constexpr double kNegligible = 0.002;
constexpr double kDecayForStep = 0.75;
constexpr double kDecayForLine = 0.8;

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

/// Who gives a line its values, by the names of places and callees.
class Feeders {
public:
  explicit Feeders(const Scene& scene) : taken_(scene.spectrum.lines().size()) {
    using Kind = model::Site::Kind;
    for (SiteId id = 0; id < scene.program.size(); ++id) {
      const model::Site& site = scene.program.site(id);
      const LineId line = scene.spectrum.lineOf(id);
      if (line == model::kNone || site.name.empty() ||
          scene.evidence.values[id].reached.failed == 0)
        continue;
      if (site.kind == Kind::Store) givers_[site.name].insert(line);
      if (site.kind == Kind::Load || site.kind == Kind::Result) taken_[line].insert(site.name);
    }
    for (LineId line = 0; line < taken_.size(); ++line)
      if (const Line& each = scene.spectrum.lines()[line]; each.ran.failed > 0)
        givers_[scene.program.table().functions[each.function].name].insert(line);
  }

  /// The more lines share a name, the less each of them weighs.
  Weights of(LineId line) const {
    Weights weights;
    for (const std::string_view name : taken_[line])
      if (const auto givers = givers_.find(name); givers != givers_.end())
        for (const LineId giver : givers->second)
          raise(weights, giver, 1 / std::sqrt(givers->second.size()));
    return weights;
  }

private:
  std::vector<std::set<std::string_view>> taken_;
  std::map<std::string_view, std::set<LineId>> givers_;
};

class OnsetFinder {
public:
  explicit OnsetFinder(const Scene& scene)
      : scene_(scene), feeders_(scene),
        share_(1.0 / std::max(1.0, static_cast<double>(scene.evidence.stories.size()))) {
    onset_.lines.resize(scene.spectrum.lines().size());
  }

  void follow(const Story& story, const std::function<Sign(const Event&)>& signOf) {
    std::unordered_set<std::uint64_t> kinds;
    std::vector<bool> hasRun(onset_.lines.size());
    double unexplained = share_;
    for (const Event& event : story.events) {
      if (unexplained < kNegligible * share_) break;
      const Sign sign = signOf(event);
      const bool counts = sign.chance > kNegligible && kinds.insert(sign.kind).second;
      // The lines that a sign leads to may be the fault itself.
      for (const LineId line : scene_.spectrum.linesFrom(event.site)) {
        if (!hasRun[line]) onset_.lines[line].earlier += unexplained;
        hasRun[line] = true;
      }
      if (!counts) continue;
      const double weight = unexplained * sign.chance * kSurestSign;
      unexplained -= weight;
      onsets_[{event.site, event.path}] += weight;
    }
  }

  Onset finish() && {
    std::map<std::pair<LineId, SiteId>, double> preceding;
    std::map<LineId, double> shown;
    for (const auto& [where, weight] : onsets_) {
      const auto [site, path] = where;
      const bool isStep = scene_.program.site(site).isStep();
      const LineId own = scene_.spectrum.lineOf(site);
      if (own != model::kNone) shown[own] += weight;
      const std::vector<SiteId> steps =
          scene_.evidence.tree.stepsOf(isStep ? scene_.evidence.tree[path].parent : path);
      for (const auto [line, nearness] : linesAlong(scene_, steps, kDecayForStep, own)) {
        onset_.lines[line].before += weight * nearness;
        preceding[{line, site}] += weight * nearness;
      }
    }
    for (const auto [line, weight] : shown) spreadFrom(line, weight);
    onset_.precedes.assign(onset_.lines.size(), model::kNone);
    std::vector<double> most(onset_.lines.size());
    for (const auto& [pair, weight] : preceding) {
      if (weight <= most[pair.first]) continue;
      most[pair.first] = weight;
      onset_.precedes[pair.first] = pair.second;
    }
    return std::move(onset_);
  }

private:
  void spreadFrom(LineId own, double weight) {
    onset_.lines[own].at += weight;
    for (const auto [line, nearness] : feeders_.of(own))
      onset_.lines[line].feeds += weight * nearness;
    std::vector<LineId> lines =
        scene_.spectrum.linesOfFunction(scene_.spectrum.lines()[own].function);
    std::erase_if(lines,
                  [&](LineId line) { return scene_.spectrum.lines()[line].ran.failed == 0; });
    const auto place = std::ranges::find(lines, own);
    for (auto line = lines.begin(); line != lines.end(); ++line)
      if (line != place)
        (line < place ? onset_.lines[*line].above : onset_.lines[*line].below) +=
            weight * std::pow(kDecayForLine, std::abs(line - place) - 1);
  }

  const Scene& scene_;
  Feeders feeders_;
  double share_;
  std::map<std::pair<SiteId, NodeId>, double> onsets_;
  Onset onset_;
};

/// The chance that the next passing run brings nothing new either, after `chances` have brought
/// `rare` things only once.
double steadiness(std::uint32_t chances, unsigned rare) {
  constexpr double kPlacesThatCompete = 20;
  return chances / (chances + (kPlacesThatCompete * (1 + (2.0 * rare * rare))));
}

} // namespace

Onset findOnset(const Scene& scene, const std::function<Sign(const Event&)>& signOf) {
  OnsetFinder finder(scene);
  for (const Story& story : scene.evidence.stories) finder.follow(story, signOf);
  return std::move(finder).finish();
}

Sign signOfSymptom(const Symptoms& symptoms, const Event& event, double tolerance) {
  const Symptom symptom = symptoms.ofEvent(event);
  if (symptom.gain <= 0) return {};
  // One at a time, since two small numbers mix to the same as any others with their exclusive or.
  const std::uint64_t place = mixHash(mixHash(mixHash(0, 1), symptom.site), symptom.path);
  return {std::exp((symptom.gain - symptoms.best()) / (0.5 + (tolerance * symptoms.best()))),
          mixHash(mixHash(place, symptom.least), symptom.most)};
}

Sign signOfNovelty(const Scene& scene, const Event& event) {
  if (scene.spectrum.isLeftOut(event.site)) return {};
  const model::Site& site = scene.program.site(event.site);
  if (site.hasValue()) {
    const SiteValues& values = scene.evidence.values[event.site];
    if (!(values.violatedBy(screenOf(event.value)) & values.trusted()).any()) return {};
    return {steadiness(values.reached.passed, values.rareClasses()), event.site};
  }
  const PathTree& tree = scene.evidence.tree;
  if (!site.isStep() || tree[event.path].executed.passed > 0) return {};
  NodeId shortest = event.path;
  while (tree[shortest].length > 1 && tree[tree[shortest].suffix].executed.passed == 0)
    shortest = tree[shortest].suffix;
  const PathTree::Node& node = tree[shortest];
  if (scene.touchesTests(shortest)) return {};
  const Runs& chances =
      node.length == 1 ? scene.spectrum.observed(event.site) : tree[node.parent].executed;
  return {steadiness(chances.passed, node.length / 2), event.site};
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
