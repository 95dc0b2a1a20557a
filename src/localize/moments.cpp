#include "localize/moments.h"

#include "base/hash.h"

#include <cmath>
#include <unordered_set>

namespace tacit::localize {
namespace {

/// No sign is certain, so the next few count too.
constexpr double kSurestSign = 0.6;
/// The share of the best gain by which a symptom must fall short to divide its chance by e.
constexpr double kTolerance = 0.03;
constexpr double kNegligible = 0.002;

/// The chance that an event is a sign of the fault, and something that tells such signs apart: only
/// the first of a kind counts.
struct Sign {
  double chance = 0;
  std::uint64_t kind = 0;
};

template <class SignOf>
Moments allSigns(const Story& story, SignOf signOf) {
  Moments moments;
  std::unordered_set<std::uint64_t> kinds;
  for (std::size_t i = 0; i < story.events.size(); ++i) {
    const Sign sign = signOf(story.events[i]);
    if (sign.chance > kNegligible && kinds.insert(sign.kind).second)
      moments.push_back({i, sign.chance});
  }
  return moments;
}

/// Each counts only as far as those before it were no signs after all.
Moments firstAmong(const Moments& signs) {
  Moments first;
  double unexplained = 1;
  for (const auto [event, chance] : signs) {
    if (unexplained < kNegligible) break;
    first.push_back({event, unexplained * chance * kSurestSign});
    unexplained -= first.back().chance;
  }
  return first;
}

/// The chance that the next passing run brings nothing new either, after `chances` have brought
/// `rare` things only once.
double steadiness(std::uint32_t chances, unsigned rare) {
  constexpr double kPlacesThatCompete = 20;
  return chances / (chances + (kPlacesThatCompete * (1 + (2.0 * rare * rare))));
}

Sign signOfSymptom(const Symptoms& symptoms, const Event& event) {
  const Symptom symptom = symptoms.ofEvent(event);
  if (symptom.gain <= 0) return {};
  // One at a time, since two small numbers mix to the same as any others with their exclusive or.
  const std::uint64_t place = mixHash(mixHash(mixHash(0, 1), symptom.site), symptom.path);
  return {std::exp((symptom.gain - symptoms.best()) / (0.5 + (kTolerance * symptoms.best()))),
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

} // namespace

Moments firstSymptoms(const Symptoms& symptoms, const Story& story) {
  return firstAmong(
      allSigns(story, [&](const Event& event) { return signOfSymptom(symptoms, event); }));
}

Moments allNovelties(const Scene& scene, const Story& story) {
  return allSigns(story, [&](const Event& event) { return signOfNovelty(scene, event); });
}

Moments firstNovelties(const Scene& scene, const Story& story) {
  return firstAmong(allNovelties(scene, story));
}

Moments risingSymptoms(const Symptoms& symptoms, const Story& story) {
  Moments moments;
  double highest = 0;
  for (std::size_t i = 0; i < story.events.size() && symptoms.best() > 0; ++i) {
    const double share = symptoms.ofEvent(story.events[i]).gain / symptoms.best();
    if (share <= highest) continue;
    moments.push_back({i, (share * share) - (highest * highest)});
    highest = share;
  }
  return moments;
}

} // namespace tacit::localize
