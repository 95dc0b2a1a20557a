#include "diff/rule_changes.h"

#include "spec/rules.h"

#include <algorithm>

namespace tacit::diff {
namespace {

/// What one version says of a pair. Several lines add up.
struct Stance {
  model::Faults forbidden = 0;
  bool isRejected = false;
  bool isWritten = false;

  std::optional<model::Pattern> pattern() const {
    const auto* found = std::ranges::find_if(model::kPatterns, [&](model::Pattern each) {
      return (forbiddenBy(each) & ~forbidden) == 0;
    });
    return found == model::kPatterns.end() ? std::nullopt : std::optional(*found);
  }
  void add(const spec::RuleLine& line) {
    isWritten |= line.origin == spec::Line::Origin::Written;
    if (line.origin == spec::Line::Origin::Rejected)
      isRejected = true;
    else
      forbidden |= forbiddenBy(line.rule.pattern);
  }
};

/// `seen` is what the newer runs made of the older rule.
void weighEvidence(RuleChange& change, RuleEvidence seen, bool wasWritten) {
  // A pair that keeps more than a person asked of it has not changed.
  const bool holds = seen.satisfaction == 1;
  change.after = holds && (!change.after || wasWritten) ? change.before : seen.kept;
  if (!holds) change.broken = std::move(seen);
}

} // namespace

RuleComparison compareRules(const RuleVersion& before, const RuleVersion& after) {
  std::map<model::EventPair, std::pair<Stance, Stance>> pairs;
  for (const spec::RuleLine& line : before.spec.rules)
    pairs[currentRule(after.spec, currentRule(before.spec, line.rule))].first.add(line);
  for (const spec::RuleLine& line : after.spec.rules)
    pairs[currentRule(before.spec, currentRule(after.spec, line.rule))].second.add(line);

  RuleComparison result;
  for (const auto& [pair, stances] : pairs) {
    const auto& [old, now] = stances;
    // A profile cannot know that a person wants to hear no more of the pair.
    if ((old.isRejected && after.evidence) || (now.isRejected && before.evidence)) continue;
    RuleChange change{pair, old.pattern(), now.pattern()};
    if (change.before && after.evidence) {
      if (auto seen = after.evidence({pair, *change.before}))
        weighEvidence(change, std::move(*seen), old.isWritten);
    } else if (change.after && before.evidence && !change.before) {
      if (const auto seen = before.evidence({pair, *change.after})) change.before = seen->kept;
    }
    if (change.before != change.after)
      result.changes.push_back(std::move(change));
    else if (change.before)
      ++result.unchanged;
  }
  return result;
}

} // namespace tacit::diff
