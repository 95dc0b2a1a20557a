#include "localize/symptoms.h"

#include <algorithm>
#include <cmath>

namespace tacit::localize {
namespace {

/// The prior weight of failures among the runs that did not do it: a second fault, or a flaky run.
constexpr double kOtherCauses = 0.1;
/// For each step after the first: there are about twice as many such paths.
constexpr double kChargeForStep = 0.7;
/// The wrong thing may be the report itself, so it keeps some of its gain.
constexpr double kShareOfAReport = 0.5;

double logBeta(double a, double b) { return std::lgamma(a) + std::lgamma(b) - std::lgamma(a + b); }

} // namespace

double gainOf(const Runs& some, const Runs& all) {
  if (some.failed > all.failed || some.passed > all.passed ||
      std::uint64_t{some.failed} * all.passed <= std::uint64_t{some.passed} * all.failed)
    return 0;
  const double inside = logBeta(some.failed + 1.0, some.passed + 1.0);
  const double outside =
      logBeta(all.failed - some.failed + kOtherCauses, all.passed - some.passed + 1.0) -
      logBeta(kOtherCauses, 1);
  return std::max(0.0, inside + outside - logBeta(all.failed + 1.0, all.passed + 1.0));
}

Symptoms::Symptoms(const Scene& scene)
    : scene_(scene), verdicts_(findVerdicts(scene)), pathGains_(scene.evidence.tree.nodes().size()),
      bestSuffixes_(pathGains_.size()), byClass_(scene.program.size()) {
  scorePaths();
  for (SiteId site = 0; site < scene.program.size(); ++site)
    if (!scene.spectrum.isLeftOut(site) && scene.evidence.values[site].reached.failed > 0)
      scoreValues(site);
  best_ = bestGain(/*withVerdicts=*/false);
  if (best_ == 0) best_ = bestGain(/*withVerdicts=*/true);
}

void Symptoms::scorePaths() {
  const PathTree& tree = scene_.evidence.tree;
  for (NodeId id = 1; id < pathGains_.size(); ++id) {
    const PathTree::Node& node = tree[id];
    // A path that all those who began it have finished shows nothing new at its last step.
    const bool isNews = node.length == 1 || node.executed != tree[node.parent].executed;
    if (node.executed.failed > 0 && isNews && !scene_.touchesTests(id))
      pathGains_[id] =
          gainOf(node.executed, scene_.spectrum.totals()) - (kChargeForStep * (node.length - 1));
    const NodeId shorter = bestSuffixes_[node.suffix];
    bestSuffixes_[id] = pathGains_[id] > pathGains_[shorter] ? id : shorter;
  }
}

double Symptoms::bestGain(bool withVerdicts) const {
  double best = 0;
  const auto offer = [&](LineId line, const Runs& runs, double gain) {
    if (line != model::kNone &&
        (withVerdicts || runs.passed > 0 || verdicts_[line] == Verdict::None))
      best = std::max(best, gain);
  };
  const Spectrum& spectrum = scene_.spectrum;
  for (NodeId id = 1; id < pathGains_.size(); ++id)
    offer(spectrum.lineOf(scene_.evidence.tree[id].last), scene_.evidence.tree[id].executed,
          pathGains_[id]);
  for (SiteId site = 0; site < byClass_.size(); ++site)
    for (const Symptom& each : byClass_[site]) offer(spectrum.lineOf(site), each.runs, each.gain);
  for (LineId line = 0; line < verdicts_.size(); ++line) {
    const Runs& runs = spectrum.lines()[line].ran;
    offer(line, runs, gainOf(runs, spectrum.totals()));
  }
  return best;
}

Symptom Symptoms::capped(Symptom symptom) const {
  symptom.gain = std::min(symptom.gain, best_);
  return symptom;
}

double Symptoms::ofLine(LineId line) const {
  return std::min(gainOf(scene_.spectrum.lines()[line].ran, scene_.spectrum.totals()),
                  verdicts_[line] == Verdict::Reports ? kShareOfAReport * best_ : best_);
}

void Symptoms::scoreValues(SiteId site) {
  const SiteValues& values = scene_.evidence.values[site];
  const std::vector<ClassRuns>& classes = values.classes;
  const double charge = std::log(static_cast<double>(classes.size()));
  const auto symptom = [&](std::int64_t least, std::int64_t most, const Runs& runs) {
    const double gain =
        runs == values.reached ? 0 : gainOf(runs, scene_.spectrum.totals()) - charge;
    return Symptom{.site = site, .least = least, .most = most, .runs = runs, .gain = gain};
  };
  std::vector<Symptom>& best = byClass_[site];
  best.resize(classes.size());
  for (std::size_t i = 0; i < classes.size(); ++i) {
    const auto [least, most] = values.boundsOf(classes[i].valueClass);
    best[i].raiseTo(symptom(least, most, classes[i].seen));
  }
  Runs atLeast = values.reached;
  Runs atMost = values.reached;
  Symptom high;
  Symptom low;
  for (std::size_t up = 0, down = classes.size(); down-- > 0; ++up) {
    high.raiseTo(symptom(values.boundsOf(classes[up].valueClass).first, INT64_MAX, atLeast));
    low.raiseTo(symptom(INT64_MIN, values.boundsOf(classes[down].valueClass).second, atMost));
    best[up].raiseTo(high);
    best[down].raiseTo(low);
    atLeast -= classes[up].highest;
    atMost -= classes[down].lowest;
  }
}

Symptom Symptoms::ofPath(NodeId path) const {
  if (pathGains_[path] <= 0) return {};
  const PathTree::Node& node = scene_.evidence.tree[path];
  return capped({.site = node.last, .path = path, .runs = node.executed, .gain = pathGains_[path]});
}

Symptom Symptoms::ofValues(SiteId site) const {
  Symptom best;
  for (const Symptom& each : byClass_[site]) best.raiseTo(each);
  return capped(best);
}

Symptom Symptoms::ofValue(SiteId site, std::int64_t value) const {
  const SiteValues& values = scene_.evidence.values[site];
  const ClassRuns* found = values.classWith(value);
  return found == nullptr || byClass_[site].empty()
             ? Symptom{}
             : capped(byClass_[site][found - values.classes.data()]);
}

Symptom Symptoms::ofExactly(SiteId site, std::int64_t value) const {
  const ClassRuns* found = scene_.evidence.values[site].classWith(value);
  if (found == nullptr) return {};
  return capped({site, PathTree::kRoot, value, value, found->seen,
                 gainOf(found->seen, scene_.spectrum.totals())});
}

Symptom Symptoms::ofEvent(const Event& event) const {
  if (scene_.spectrum.isLeftOut(event.site)) return {};
  const model::Site& site = scene_.program.site(event.site);
  if (site.hasValue()) return ofValue(event.site, event.value);
  if (site.isStep()) return ofPath(bestSuffixes_[event.path]);
  const Runs& runs = scene_.spectrum.passedThrough(event.site);
  return capped({.site = event.site, .runs = runs, .gain = gainOf(runs, scene_.spectrum.totals())});
}

} // namespace tacit::localize
