#include "temporal/ranking.h"

#include <algorithm>
#include <tuple>

namespace tacit::temporal {
namespace {

/// Of the rules that are not notable.
constexpr std::size_t kMostOthers = 4096;
constexpr std::size_t kMostNotable = 65536;
/// Once there are that many, a pair with less evidence is not even judged.
constexpr double kLeastBits = 1.5;

auto betterIn(const Summary& summary) {
  return [&summary](const Candidate& a, const Candidate& b) {
    // The narrower scope is the greater.
    const auto left = std::tie(a.standing, b.merit, b.scope);
    const auto right = std::tie(b.standing, a.merit, a.scope);
    if (left != right) return left < right;
    return std::tie(summary.kinds[a.first].name, summary.kinds[a.second].name) <
           std::tie(summary.kinds[b.first].name, summary.kinds[b.second].name);
  };
}

/// Per thread, `lock` and `unlock` say again what they say per object.
void markWiderScopes(std::vector<Candidate>& notable) {
  std::map<std::pair<KindId, KindId>, const Candidate*> narrowest;
  for (const Candidate& each : notable) {
    const Candidate*& known = narrowest[{each.first, each.second}];
    if (known == nullptr || known->scope < each.scope) known = &each;
  }
  for (Candidate& each : notable) {
    const Candidate& best = *narrowest[{each.first, each.second}];
    if (&best != &each &&
        (implies(best.pattern, each.pattern) || forbids(best.pattern, model::Fault::Unanswered)))
      each.standing = Standing::Echo;
  }
}

/// `malloc` before `list_free` says again what `list_new` before `list_free` says, if `list_new`
/// accounts for all its cases. `shared` is the event that the two rules have in common.
void markWrapped(std::vector<Candidate>& notable, const Judge& judge, KindId Candidate::* shared,
                 KindId Candidate::* differing) {
  std::map<std::tuple<KindId, std::uint64_t>, std::vector<Candidate*>> alike;
  for (Candidate& each : notable)
    if (each.scope == Scope::Object) alike[{each.*shared, each.score.support}].push_back(&each);
  for (const auto& [key, rules] : alike) {
    for (Candidate* inner : rules) {
      const auto wraps = [&](const Candidate* outer) {
        return judge.reaches(outer->*differing, inner->*differing) &&
               !judge.reaches(inner->*differing, outer->*differing);
      };
      if (!judge.areMirrored(inner->first, inner->second) && std::ranges::any_of(rules, wraps))
        inner->standing = Standing::Echo;
    }
  }
}

class Ranker {
public:
  Ranker(const Summary& summary, const Judge& judge, const Selection& selection)
      : summary_(summary), judge_(judge), selection_(selection) {}

  void consider(Scope scope, KindId first, KindId second, const PairFacts& facts) {
    const auto pattern = facts.strictest(selection_.minSatisfaction, selection_.pattern);
    if (!pattern) return;
    Candidate candidate{facts.scoreOf(*pattern), 0, first, second, scope, *pattern};
    if (selection_.onlyBroken && candidate.score.faults == 0) return;
    ++total_;
    if (candidate.score.support == 0 && !selection_.exhaustive) return;
    const double bits = facts.bitsOfEvidence(*pattern);
    if (worstKept_ && bits < kLeastBits) return;
    judge_.assess(candidate, facts, bits);
    if (candidate.standing == Standing::Notable &&
        !(selection_.isBounded && notable_.size() == kMostNotable))
      notable_.push_back(candidate);
    else if (!worstKept_ || betterIn(summary_)(candidate, *worstKept_))
      others_.push_back(candidate);
    if (!selection_.exhaustive && others_.size() == 2 * kMostOthers) dropTheWorst();
  }

  Ranking finish() && {
    markWiderScopes(notable_);
    markWrapped(notable_, judge_, &Candidate::first, &Candidate::second);
    markWrapped(notable_, judge_, &Candidate::second, &Candidate::first);
    others_.insert(others_.end(), notable_.begin(), notable_.end());
    std::ranges::sort(others_, betterIn(summary_));
    return {std::move(others_), total_};
  }

private:
  void dropTheWorst() {
    std::ranges::nth_element(others_, others_.begin() + kMostOthers, betterIn(summary_));
    worstKept_ = others_[kMostOthers];
    others_.resize(kMostOthers + 1);
  }

  const Summary& summary_;
  const Judge& judge_;
  const Selection& selection_;
  std::vector<Candidate> notable_;
  std::vector<Candidate> others_;
  std::optional<Candidate> worstKept_;
  std::uint64_t total_ = 0;
};

} // namespace

Ranking rank(const Summary& summary, const Judge& judge, const Selection& selection) {
  Ranker ranker(summary, judge, selection);
  for (const Scope scope : model::kScopes) {
    // That two events never touch one object, or run on one thread, is true of nearly all.
    forEachPair(summary.table(scope), scope == Scope::Trace,
                [&](KindId first, KindId second, const PairFacts& facts) {
                  ranker.consider(scope, first, second, facts);
                });
  }
  return std::move(ranker).finish();
}

model::Rule ruleOf(const Summary& summary, const Candidate& candidate) {
  return {
      {candidate.scope, summary.kinds[candidate.first].name, summary.kinds[candidate.second].name},
      candidate.pattern};
}

Watcher::Wanted likelyRules(const Summary& summary, bool onlyBroken) {
  constexpr std::size_t kMostPairs = 4096;
  // How many pairs a kind may be in and still join a notable one, or any other.
  constexpr unsigned kBusy = 64;
  constexpr unsigned kBusyForOthers = 8;
  // So that what is kept serves any threshold that is asked for later. Among millions of pairs,
  // though, too many get halfway.
  constexpr std::size_t kManyMeetings = 1'000'000;
  std::size_t meetings = 0;
  for (const Table& table : summary.tables)
    for (const KindCounts& kind : table.kinds) meetings += kind.meetings.size();
  const std::vector thresholds =
      meetings > kManyMeetings ? std::vector{0.8} : std::vector{0.9, 0.5};

  const Judge judge(summary);
  Watcher::Wanted wanted;
  std::map<std::pair<Scope, KindId>, unsigned> load;
  for (const double threshold : thresholds) {
    const Selection selection{
        .minSatisfaction = threshold, .onlyBroken = onlyBroken, .isBounded = true};
    for (const Candidate& each : rank(summary, judge, selection).candidates) {
      const model::Rule rule = ruleOf(summary, each);
      const auto known = wanted.find(rule);
      if (known != wanted.end()) {
        known->second |= forbiddenBy(each.pattern);
        continue;
      }
      unsigned& ofFirst = load[{each.scope, each.first}];
      unsigned& ofSecond = load[{each.scope, each.second}];
      if (wanted.size() == kMostPairs ||
          std::max(ofFirst, ofSecond) >=
              (each.standing == Standing::Notable ? kBusy : kBusyForOthers))
        continue;
      ++ofFirst;
      ++ofSecond;
      wanted[rule] = forbiddenBy(each.pattern);
    }
  }
  return wanted;
}

} // namespace tacit::temporal
