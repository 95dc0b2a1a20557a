#include "temporal/rules.h"

#include "temporal/chains.h"
#include "temporal/ranking.h"

#include <algorithm>

namespace tacit::temporal {
namespace {

/// With a heading and the near misses, these fit 24 lines.
constexpr std::size_t kLinesOfRules = 12;
constexpr std::size_t kNearMissesOnScreen = 3;
constexpr double kNearly = 0.9;

Finding findingOf(const Summary& summary, model::Rule rule, const Score& score, Standing standing) {
  Finding finding{std::move(rule), score.support, score.faults, score.satisfaction(), standing, {}};
  if (finding.faults == 0) return finding;
  if (const auto kept = summary.breaches.find(finding.rule); kept != summary.breaches.end())
    std::ranges::copy_if(kept->second, std::back_inserter(finding.breaches), [&](const auto& each) {
      return forbids(finding.rule.pattern, each.fault);
    });
  return finding;
}

Finding findingOf(const Summary& summary, const Candidate& candidate) {
  return findingOf(summary, ruleOf(summary, candidate), candidate.score, candidate.standing);
}

void keepNotable(std::vector<Candidate>& candidates) {
  std::erase_if(candidates,
                [](const Candidate& each) { return each.standing != Standing::Notable; });
}

/// How many of the best fill the screen, where a chain takes one line for all its rules.
std::size_t fillScreen(const Summary& summary, const Judge& judge, std::span<const Candidate> best,
                       std::vector<Chain>& chains) {
  std::size_t taken = 0;
  for (std::size_t lines = 0; taken < best.size(); ++taken) {
    const Candidate& next = best[taken];
    const model::Rule rule = ruleOf(summary, next);
    if (std::ranges::any_of(chains, [&](const Chain& chain) { return chain.covers(rule); }))
      continue;
    // Nobody wants to read what is explained away, unless there is nothing else.
    const bool isFiller = next.standing > Standing::Weak && best[0].standing <= Standing::Weak;
    if (++lines > kLinesOfRules || isFiller) break;
    std::ranges::move(chainsOf(summary, judge, {&next, 1}), std::back_inserter(chains));
  }
  return taken;
}

/// That `free` also gets what `calloc` made is no bug of `malloc`.
bool onlyLacksOtherMakers(const Summary& summary, const Candidate& rule) {
  if (rule.scope != Scope::Object || !summary.kinds[rule.first].has(model::EventKind::Makes))
    return false;
  const auto kept = PairFacts(summary.table(rule.scope), rule.first, rule.second).strictest(1);
  const model::Faults keptFaults = kept ? forbiddenBy(*kept) : 0;
  return (forbiddenBy(rule.pattern) & ~keptFaults) == bitOf(model::Fault::Early);
}

std::vector<Finding> nearMisses(const Summary& summary, const Judge& judge, const Query& query) {
  std::vector<Candidate> near =
      rank(summary, judge,
           {.minSatisfaction = kNearly, .pattern = query.pattern, .isBounded = true})
          .candidates;
  keepNotable(near);
  // A `lock` that has its `unlock` owes nothing to whatever else mostly comes next.
  std::set<KindId> partnered;
  for (const Candidate& each : near)
    if (each.isProtocol) partnered.insert({each.first, each.second});
  std::erase_if(near, [&](const Candidate& each) {
    return !each.isProtocol && (partnered.contains(each.first) || partnered.contains(each.second) ||
                                judge.reaches(each.second, each.first));
  });
  std::vector<Finding> findings;
  for (const Candidate& each : near) {
    if (query.extent == Query::Extent::Screen && findings.size() == kNearMissesOnScreen) break;
    if (each.score.satisfaction() < query.minSatisfaction && !onlyLacksOtherMakers(summary, each))
      findings.push_back(findingOf(summary, each));
  }
  return findings;
}

} // namespace

std::string_view standingName(Standing standing) {
  constexpr std::array kNames = {"notable", "weak", "incidental", "echo", "obvious"};
  return kNames.at(static_cast<std::size_t>(standing));
}

Rules rulesOf(const Summary& summary, const Query& query) {
  using enum Query::Extent;
  const Judge judge(summary);
  auto [best, total] = rank(summary, judge,
                            {query.minSatisfaction, query.pattern, /*onlyBroken=*/false,
                             query.extent == All, query.extent == Screen});
  const Table& traces = summary.table(Scope::Trace);
  Rules result{.total = total,
               .events = traces.events(),
               .kinds = summary.kinds.size(),
               .traces = traces.strands};
  if (query.extent == Notable) keepNotable(best);
  if (query.extent == Screen) best.resize(fillScreen(summary, judge, best, result.chains));
  if (query.extent == All) result.chains = chainsOf(summary, judge, best);
  if (query.extent != Notable && query.minSatisfaction > kNearly)
    result.nearly = nearMisses(summary, judge, query);
  result.rules.reserve(best.size());
  for (const Candidate& each : best) result.rules.push_back(findingOf(summary, each));
  return result;
}

std::optional<Trial> trialOf(const Summary& summary, const model::Rule& rule) {
  static const KindCounts kAbsent;
  const Table& table = summary.table(rule.scope);
  const auto lookUp = [&](const std::string& name) -> std::pair<KindId, const KindCounts&> {
    const std::size_t id =
        std::ranges::find(summary.kinds, name, &model::EventKind::name) - summary.kinds.begin();
    return {static_cast<KindId>(id), id < table.kinds.size() ? table.kinds[id] : kAbsent};
  };
  const auto [first, firsts] = lookUp(rule.first);
  const auto [second, seconds] = lookUp(rule.second);
  const PairFacts facts(firsts, seconds, seconds.meetingWith(first), firsts.meetingWith(second));
  const Score score = facts.scoreOf(rule.pattern);
  if (score.support + score.faults == 0) return std::nullopt;
  // With one event missing, other patterns hold for want of cases.
  const bool hasBoth = firsts.events != 0 && seconds.events != 0;
  return Trial{findingOf(summary, rule, score, Standing::Notable),
               hasBoth ? facts.strictest(1) : std::nullopt};
}

} // namespace tacit::temporal
