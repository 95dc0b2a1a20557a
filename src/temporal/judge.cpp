#include "temporal/judge.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace tacit::temporal {
namespace {

using model::EventKind;

/// At most one in 2^5 profiles has a notable rule that is mere chance.
constexpr double kMarginBits = 5;

/// Stricter patterns say more.
double weightOf(Pattern pattern) {
  switch (pattern) {
  case Pattern::Alternating: return 1;
  case Pattern::EffectFirst: return 0.8;
  case Pattern::MultiEffect:
  case Pattern::MultiCause: return 0.6;
  case Pattern::CauseFirst:
  case Pattern::OneCause:
  case Pattern::OneEffect: return 0.5;
  case Pattern::Response: return 0.4;
  case Pattern::AlwaysPrecedes: return 0.3;
  default: return 0.2;
  }
}

} // namespace

Judge::Judge(const Summary& summary)
    : summary_(summary), callers_(summary.kinds.size()), ancestors_(summary.kinds.size()),
      enoughBits_((2 * std::log2(summary.kinds.size() + 1)) + kMarginBits) {
  std::unordered_map<std::string_view, KindId> ids;
  for (const EventKind& each : summary.kinds) ids.emplace(each.name, ids.size());
  for (const EventKind& each : summary.kinds) {
    const auto id = static_cast<KindId>(verbs_.size());
    verbs_.emplace_back(each.function.empty() ? each.name : each.function);
    const auto function = ids.find(each.function);
    functions_.push_back(function == ids.end() ? id : function->second);
    for (const std::string& name : each.callers)
      if (const auto caller = ids.find(name); caller != ids.end())
        callers_[id].push_back(caller->second);
  }
}

bool Judge::reaches(KindId caller, KindId callee) const {
  std::vector<bool>& above = ancestors_[functions_[callee]];
  if (above.empty()) {
    above.resize(functions_.size());
    for (std::vector<KindId> pending = callers_[functions_[callee]]; !pending.empty();) {
      const KindId next = pending.back();
      pending.pop_back();
      if (above[next]) continue;
      above[next] = true;
      pending.insert(pending.end(), callers_[next].begin(), callers_[next].end());
    }
  }
  return above[functions_[caller]];
}

bool Judge::endsCall(Scope scope, KindId id) const {
  return kind(id).has(EventKind::Exit) ||
         (scope == Scope::Object && kind(id).has(EventKind::Yields));
}

bool Judge::areNested(Scope scope, KindId first, KindId second) const {
  if (kind(first).function.empty()) return false;
  return functions_[first] == functions_[second] ||
         (!endsCall(scope, first) && reaches(first, second)) ||
         (endsCall(scope, second) && reaches(second, first));
}

bool Judge::areInOneStretch(KindId first, KindId second) const {
  const std::set<std::uint64_t>& ofFirst = kind(functions_[first]).stretches;
  return !ofFirst.empty() && std::ranges::includes(kind(functions_[second]).stretches, ofFirst);
}

bool Judge::standsForCaller(Scope scope, KindId id, KindId partner) const {
  if (scope == Scope::Object) return false;
  if (kind(id).has(EventKind::Exit)) return true;
  if (callers_[id].size() != 1) return false;
  const KindId caller = callers_[id].front();
  const std::vector<KindCounts>& counts = summary_.table(scope).kinds;
  return caller < counts.size() && counts[caller].events == counts[id].events &&
         caller != functions_[partner] && !reaches(caller, partner);
}

/// Whether the second undoes the first, by their names or by what they did to the object.
bool Judge::isProtocol(const Candidate& candidate) const {
  const KindId first = candidate.first;
  const KindId second = candidate.second;
  if (!forbids(candidate.pattern, model::Fault::Unanswered)) return false;
  if (candidate.scope != Scope::Object) return areMirrored(first, second);
  if (kind(first).function.empty()) return verbs_[first].isUndoneBy(verbs_[second]);
  if (endsCall(Scope::Object, second)) return false;
  if (kind(first).has(EventKind::Makes))
    return kind(second).has(EventKind::Ends) || verbs_[first].isUndoneBy(verbs_[second]);
  return areMirrored(first, second);
}

/// Tests repeat themselves, so in a program much holds that no caller has to keep.
bool Judge::isTelling(const Candidate& candidate, const PairFacts& facts) const {
  const EventKind& first = kind(candidate.first);
  // What makes or releases an object has its rules on that object, not with unrelated calls.
  const auto managesObjects = [&](KindId id) {
    return kind(id).has(EventKind::Makes) || kind(id).has(EventKind::Ends);
  };
  if (candidate.scope != Scope::Object)
    return candidate.pattern == Pattern::Alternating && facts.recurs() &&
           !managesObjects(candidate.first) && !managesObjects(candidate.second);
  if (candidate.pattern == Pattern::Alternating) return true;
  if (first.has(EventKind::Private) || kind(candidate.second).has(EventKind::Private) ||
      endsCall(Scope::Object, candidate.second))
    return false;
  if (candidate.pattern == Pattern::NeverFollowedBy)
    return verbs_[candidate.first].closes() && !first.has(EventKind::Ends) &&
           !verbs_[candidate.second].opens();
  return forbids(candidate.pattern, model::Fault::Early) && verbs_[candidate.first].opens();
}

Standing Judge::standingInProgram(const Candidate& candidate, const PairFacts& facts,
                                  bool isSignificant) const {
  const auto [first, second] = std::pair(candidate.first, candidate.second);
  const Scope scope = candidate.scope;
  const bool isPair = candidate.isProtocol;
  if (areNested(scope, first, second)) return Standing::Obvious;
  // That each `lock` stands beside its `unlock` today is why the rule is worth keeping.
  if (areInOneStretch(first, second) && !(isPair && scope == Scope::Object))
    return Standing::Obvious;
  if (standsForCaller(scope, first, second) || standsForCaller(scope, second, first))
    return Standing::Echo;
  if (!isPair && (candidate.score.support < 2 || !isTelling(candidate, facts)))
    return Standing::Incidental;
  if (isSignificant) return Standing::Notable;
  return candidate.pattern == Pattern::Alternating ? Standing::Weak : Standing::Incidental;
}

void Judge::assess(Candidate& candidate, const PairFacts& facts, double bits) const {
  const EventKind& first = kind(candidate.first);
  const EventKind& second = kind(candidate.second);
  const Score& score = candidate.score;
  const bool isPair = candidate.isProtocol = isProtocol(candidate);
  // Such a pair was not picked from all the others, so it needs little evidence.
  const std::uint64_t enoughForPair = candidate.pattern == Pattern::Alternating ? 1 : 2;
  const bool isSignificant = bits >= enoughBits_ || (isPair && score.support >= enoughForPair);
  if (first.function.empty() || second.function.empty())
    candidate.standing = isSignificant ? Standing::Notable : Standing::Weak;
  else
    candidate.standing = standingInProgram(candidate, facts, isSignificant);
  // All but the last `unlock` are followed by a `lock`.
  if (score.faults != 0 && facts.runsTheOtherWay())
    candidate.standing = std::max(candidate.standing, Standing::Echo);

  double merit = std::log2(static_cast<double>(score.support) + 2) * weightOf(candidate.pattern);
  if (isPair) merit *= first.function.empty() ? 1.25 : 4;
  if (candidate.scope == Scope::Object) merit *= 1.25;
  if (first.has(EventKind::Private) || second.has(EventKind::Private)) merit *= 0.75;
  candidate.merit = static_cast<float>(merit * score.satisfaction());
}

} // namespace tacit::temporal
