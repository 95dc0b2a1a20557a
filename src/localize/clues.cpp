#include "localize/clues.h"

#include "localize/weights.h"

#include <algorithm>
#include <cmath>

namespace tacit::localize {
namespace {

void addPathSymptoms(const Scene& scene, const Symptoms& symptoms,
                     std::vector<LineSymptoms>& lines) {
  const PathTree& tree = scene.evidence.tree;
  for (NodeId id = 1; id < tree.nodes().size(); ++id) {
    const Symptom symptom = symptoms.ofPath(id);
    const PathTree::Node& node = tree[id];
    // A longer path that the same runs took would only spread the blame.
    if (!symptom.exists() || (node.length > 1 && node.executed == tree[node.suffix].executed))
      continue;
    const auto offer = [&](LineId line, Symptom LineSymptoms::* role) {
      if (line != model::kNone) (lines[line].*role).raiseTo(symptom);
    };
    offer(scene.spectrum.lineOf(node.last),
          node.length == 1 ? &LineSymptoms::branch : &LineSymptoms::pathTo);
    if (node.length > 1) offer(scene.spectrum.lineOf(node.first), &LineSymptoms::pathFrom);
    for (NodeId prefix = node.parent; prefix != PathTree::kRoot; prefix = tree[prefix].parent)
      for (const LineId line : scene.spectrum.linesFrom(tree[prefix].last))
        offer(line, &LineSymptoms::pathThrough);
  }
}

std::vector<LineSymptoms> symptomsByLine(const Scene& scene, const Symptoms& symptoms) {
  std::vector<LineSymptoms> lines(scene.spectrum.lines().size());
  addPathSymptoms(scene, symptoms, lines);
  for (SiteId site = 0; site < scene.program.size(); ++site) {
    const LineId line = scene.spectrum.lineOf(site);
    if (line == model::kNone) continue;
    lines[line].value.raiseTo(symptoms.ofValues(site));
    if (scene.program.site(site).kind != model::Site::Kind::Comparison) continue;
    for (const std::int64_t difference : {-1, 0, 1}) {
      const Symptom symptom = symptoms.ofExactly(site, difference);
      if (symptom.runs != scene.evidence.values[site].reached)
        lines[line].boundary.raiseTo(symptom);
    }
  }
  return lines;
}

/// What the clues of one line are read from.
struct LineView {
  const Findings& all;
  LineId id;
  const Line& line;
  const LineSymptoms& symptoms;
  /// The gain of running it, and the highest of any symptom on it or else of that.
  double gain;
  double ownGain;
  /// How many lines have a higher gain, or half of them the same.
  double rank;
  double ownRank;

  const Runs& totals() const { return all.scene.spectrum.totals(); }
  double share(double someGain) const {
    return all.symptoms.best() > 0 ? std::max(0.0, someGain) / all.symptoms.best() : 0;
  }
  /// What a symptom adds to the line's having run.
  double beyond(const Symptom& symptom) const { return share(symptom.gain - gain); }
  double shortfall(double someGain) const {
    return -std::log1p(std::max(0.0, all.symptoms.best() - someGain));
  }
};

struct Clue {
  std::string_view name;
  double (*read)(const LineView&);
};

/// See `nearnessToTheEnd`.
constexpr double kQuickDecay = 0.6;
constexpr double kSlowDecay = 0.96;

/// Small chances matter too.
double damped(double chance) { return std::sqrt(chance); }

template <Onset Findings::* Kind, ByLine Onset::* Role>
double nearness(const LineView& it) {
  return damped(((it.all.*Kind).*Role)[it.id]);
}

constexpr auto kClues = std::to_array<Clue>({
    {"ochiai",
     [](const LineView& it) { return suspiciousness(Formula::Ochiai, it.line.ran, it.totals()); }},
    {"in every failure",
     [](const LineView& it) { return it.line.ran.failed == it.totals().failed ? 1.0 : 0.0; }},
    {"share of failures",
     [](const LineView& it) {
       return static_cast<double>(it.line.ran.failed) / it.totals().failed;
     }},
    {"shortfall", [](const LineView& it) { return it.shortfall(it.gain); }},
    {"rank", [](const LineView& it) { return -std::log1p(it.rank); }},
    {"own shortfall", [](const LineView& it) { return it.shortfall(it.ownGain); }},
    {"own rank", [](const LineView& it) { return -std::log1p(it.ownRank); }},
    {"boundary", [](const LineView& it) { return it.beyond(it.symptoms.boundary); }},
    {"path from", [](const LineView& it) { return it.beyond(it.symptoms.pathFrom); }},
    {"screeners", [](const LineView& it) { return it.all.screeners[it.id]; }},
    {"feeds the best", nearness<&Findings::sharp, &Onset::feeds>},
    {"at a rise", nearness<&Findings::rising, &Onset::at>},
    {"before a rise", nearness<&Findings::rising, &Onset::before>},
    {"recent at a rise", nearness<&Findings::rising, &Onset::recent>},
    {"below a rise", nearness<&Findings::rising, &Onset::below>},
    {"not above a rise",
     [](const LineView& it) { return -nearness<&Findings::rising, &Onset::above>(it); }},
    {"guards a rise", nearness<&Findings::rising, &Onset::guards>},
    {"slice of a rise", nearness<&Findings::rising, &Onset::slice>},
    {"not above a novelty",
     [](const LineView& it) { return -nearness<&Findings::novel, &Onset::above>(it); }},
    {"little new before", [](const LineView& it) { return -it.all.surprise.before[it.id]; }},
    {"much new after", [](const LineView& it) { return it.all.surprise.after[it.id]; }},
    {"little remains", [](const LineView& it) { return -it.all.surprise.remaining[it.id]; }},
    {"at the end", [](const LineView& it) { return it.all.atTheEnd[it.id]; }},
    {"near the end", [](const LineView& it) { return it.all.nearTheEnd[it.id]; }},
    {"cuts off", [](const LineView& it) { return it.line.cutsOff; }},
    {"work",
     [](const LineView& it) {
       const model::LineWork& work = it.line.work;
       return std::log1p(work.arithmetic + work.conditions + work.constants);
     }},
    {"broken in function",
     [](const LineView& it) {
       return it.all.breaches ? damped(it.all.breaches->inFunction[it.id]) : 0;
     }},
    {"broken by name",
     [](const LineView& it) {
       return it.all.breaches ? damped(it.all.breaches->named[it.id]) : 0;
     }},
});

/// By line, among those that a failing run reached.
std::vector<double> ranksOf(const std::vector<double>& gains, const std::vector<Line>& lines) {
  std::vector<double> sorted;
  for (LineId line = 0; line < lines.size(); ++line)
    if (lines[line].ran.failed > 0) sorted.push_back(gains[line]);
  std::ranges::sort(sorted, std::greater{});
  std::vector<double> ranks;
  ranks.reserve(gains.size());
  for (const double gain : gains) {
    const auto tied = std::ranges::equal_range(sorted, gain, std::greater{});
    ranks.push_back(static_cast<double>(tied.begin() - sorted.begin()) +
                    (std::max(0.0, static_cast<double>(tied.size()) - 1) / 2));
  }
  return ranks;
}

} // namespace

Findings::Findings(const Scene& scene, std::vector<double> screenerScores)
    : scene(scene), symptoms(scene), flow(scene), lines(symptomsByLine(scene, symptoms)),
      sharp(findOnset(scene, flow,
                      [&](const Story& story) { return firstSymptoms(symptoms, story); })),
      novel(
          findOnset(scene, flow, [&](const Story& story) { return firstNovelties(scene, story); })),
      rising(findOnset(scene, flow,
                       [&](const Story& story) { return risingSymptoms(symptoms, story); })),
      surprise(measureSurprise(scene)), atTheEnd(nearnessToTheEnd(scene, kQuickDecay)),
      nearTheEnd(nearnessToTheEnd(scene, kSlowDecay)), screeners(std::move(screenerScores)) {}

std::vector<std::string> clueNames() {
  std::vector<std::string> names;
  names.reserve(kClues.size());
  for (const Clue& clue : kClues) names.emplace_back(clue.name);
  return names;
}

std::vector<std::vector<double>> cluesOf(const Findings& findings) {
  const std::vector<Line>& lines = findings.scene.spectrum.lines();
  std::vector<double> gains;
  std::vector<double> ownGains;
  for (LineId id = 0; id < lines.size(); ++id) {
    const LineSymptoms& own = findings.lines[id];
    gains.push_back(findings.symptoms.ofLine(id));
    ownGains.push_back(std::max(
        {gains.back(), own.branch.gain, own.value.gain, own.boundary.gain, own.pathTo.gain}));
  }
  const std::vector<double> ranks = ranksOf(gains, lines);
  const std::vector<double> ownRanks = ranksOf(ownGains, lines);
  std::vector<std::vector<double>> clues(lines.size());
  for (LineId id = 0; id < lines.size(); ++id) {
    if (lines[id].ran.failed == 0) continue;
    const LineView view{findings,  id,           lines[id], findings.lines[id],
                        gains[id], ownGains[id], ranks[id], ownRanks[id]};
    for (const Clue& clue : kClues) clues[id].push_back(clue.read(view));
  }
  return clues;
}

std::vector<double> combine(const std::vector<std::vector<double>>& clues) {
  std::array<double, kClues.size()> weights{};
  for (const auto& [name, weight] : kWeights)
    weights.at(std::ranges::find(kClues, name, &Clue::name) - kClues.begin()) = weight;
  std::vector<double> chances;
  double total = 0;
  for (const std::vector<double>& line : clues) {
    double sum = 0;
    for (std::size_t i = 0; i < line.size(); ++i) sum += weights.at(i) * line[i];
    // The order in which runs were added up must not break a tie.
    constexpr double kGrain = 1e-6;
    total += chances.emplace_back(line.empty() ? 0 : std::exp(std::round(sum / kGrain) * kGrain));
  }
  for (double& chance : chances) chance = total > 0 ? chance / total : 0;
  return chances;
}

} // namespace tacit::localize
