#include "temporal/chains.h"

#include <algorithm>

namespace tacit::temporal {
namespace {

bool alternate(const Table& table, KindId first, KindId second) {
  return PairFacts(table, first, second).scoreOf(Pattern::Alternating).faults == 0;
}

/// Adds `kind` if it alternates with each link and is no mere part of one.
void tryToJoin(std::vector<KindId>& links, KindId kind, Scope scope, const Table& table,
               const Judge& judge) {
  std::ptrdiff_t before = 0;
  for (const KindId link : links) {
    if (link == kind) return;
    const bool follows = alternate(table, link, kind);
    if (!follows && !alternate(table, kind, link)) return;
    if (judge.reaches(link, kind) || judge.reaches(kind, link) ||
        judge.areNested(scope, link, kind) || judge.standsForCaller(scope, kind, link))
      return;
    before += follows ? 1 : 0;
  }
  links.insert(links.begin() + before, kind);
}

} // namespace

bool Chain::covers(const model::Rule& rule) const {
  const auto first = std::ranges::find(events, rule.first);
  return rule.scope == scope && rule.pattern == Pattern::Alternating &&
         std::find(first, events.end(), rule.second) != events.end();
}

std::vector<Chain> chainsOf(const Summary& summary, const Judge& judge,
                            std::span<const Candidate> rules) {
  // Only events of equal number can alternate.
  std::map<std::pair<Scope, std::uint64_t>, std::map<std::string_view, KindId>> byCount;
  for (const Scope scope : model::kScopes)
    for (KindId kind = 0; const KindCounts& counts : summary.table(scope).kinds) {
      byCount[{scope, counts.events}].emplace(summary.kinds[kind].name, kind);
      ++kind;
    }

  std::vector<Chain> chains;
  std::set<std::tuple<Scope, KindId, KindId>> joined;
  for (const Candidate& rule : rules) {
    // Events that happen once all alternate.
    if (rule.pattern != Pattern::Alternating || rule.score.faults != 0 || rule.score.support < 2 ||
        rule.standing > Standing::Weak || joined.contains({rule.scope, rule.first, rule.second}))
      continue;
    std::vector<KindId> links = {rule.first, rule.second};
    for (const auto& [name, kind] : byCount[{rule.scope, rule.score.support}])
      tryToJoin(links, kind, rule.scope, summary.table(rule.scope), judge);
    if (links.size() == 2) continue;
    Chain& chain = chains.emplace_back(Chain{.scope = rule.scope, .support = rule.score.support});
    for (const KindId link : links) {
      chain.events.push_back(summary.kinds[link].name);
      for (const KindId other : links) joined.insert({rule.scope, link, other});
    }
  }
  return chains;
}

} // namespace tacit::temporal
