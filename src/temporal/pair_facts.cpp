#include "temporal/pair_facts.h"

#include <cmath>

namespace tacit::temporal {
namespace {

using model::Fault;

/// Chernoff's bound on at least `hits` in `tries`, where a try hits by `ways` against `otherWays`.
double surprise(std::uint64_t hits, std::uint64_t tries, std::uint64_t ways,
                std::uint64_t otherWays) {
  if (hits == 0 || ways == 0 || otherWays == 0) return 0;
  const double chance = static_cast<double>(ways) / static_cast<double>(ways + otherWays);
  const double share = static_cast<double>(hits) / static_cast<double>(tries);
  if (share <= chance) return 0;
  const double misses = share < 1 ? (1 - share) * std::log2((1 - share) / (1 - chance)) : 0;
  return static_cast<double>(tries) * (share * std::log2(share / chance) + misses);
}

} // namespace

PairFacts::PairFacts(const Table& table, KindId first, KindId second)
    : PairFacts(table.kinds[first], table.kinds[second], table.kinds[second].meetingWith(first),
                table.kinds[first].meetingWith(second)) {}

// In a strand that has both, the changes from first to second outnumber those back by one if it
// opens with the first and closes with the second, and the reverse. So how strands close is known
// without looking at their ends.
PairFacts::PairFacts(const KindCounts& first, const KindCounts& second, const Meeting& forward,
                     const Meeting& backward)
    : firsts_(first.events), seconds_(second.events), strandsOfFirst_(first.strands),
      strandsOfSecond_(second.strands), answered_(forward.opening + forward.renewed),
      returned_(backward.opening + backward.renewed), doubled_(forward.doubled),
      opened_(forward.opening), openedBySecond_(backward.opening),
      closed_(answered_ - backward.renewed) {}

Score PairFacts::scoreOf(Pattern pattern) const {
  const std::uint64_t unanswered = strandsOfFirst_ - closed_;
  const std::uint64_t openedEarly = strandsOfSecond_ - opened_;
  switch (pattern) {
  case Pattern::Response: return {closed_, unanswered};
  case Pattern::AlwaysPrecedes: return {opened_, openedEarly};
  case Pattern::CauseFirst: return {std::min(opened_, closed_), unanswered + openedEarly};
  case Pattern::NeverFollowedBy: return {openedBySecond_, answered_};
  default: break;
  }
  return {answered_, (forbids(pattern, Fault::Repeated) ? firsts_ - answered_ : unanswered) +
                         (forbids(pattern, Fault::Doubled) ? doubled_ : 0) +
                         (forbids(pattern, Fault::Early) ? seconds_ - answered_ - doubled_ : 0)};
}

std::optional<Pattern> PairFacts::strictest(double satisfaction,
                                            std::optional<Pattern> wanted) const {
  for (const Pattern pattern : model::kPatterns) {
    if (wanted && !implies(pattern, *wanted)) continue;
    const Score score = scoreOf(pattern);
    if (score.faults == 0) return pattern;
    // The first test spares most pairs the division.
    const bool mayReach = satisfaction <= 0.5 ? score.support != 0 : score.support > score.faults;
    if (satisfaction < 1 && mayReach && score.satisfaction() >= satisfaction) return pattern;
  }
  return std::nullopt;
}

double PairFacts::bitsOfEvidence(Pattern pattern) const {
  if (pattern == Pattern::NeverFollowedBy)
    return surprise(openedBySecond_, openedBySecond_ + answered_, 1, 1);
  // Seconds on objects that the first never touched say nothing against an answer.
  const std::uint64_t later = answered_ + doubled_;
  double bits = 0;
  if (forbids(pattern, Fault::Repeated))
    bits += surprise(answered_, firsts_, later, firsts_);
  else if (forbids(pattern, Fault::Unanswered))
    bits += surprise(closed_, strandsOfFirst_, later, firsts_);
  if (forbids(pattern, Fault::Doubled))
    bits += surprise(answered_, later, firsts_, later);
  else if (forbids(pattern, Fault::Early))
    bits += surprise(opened_, strandsOfSecond_, firsts_, seconds_);
  return bits;
}

bool PairFacts::runsTheOtherWay() const {
  constexpr double kWell = 0.5;
  return std::pair(returned_, openedBySecond_) > std::pair(answered_, opened_) &&
         Score{returned_, firsts_ + seconds_ - (2 * returned_)}.satisfaction() >= kWell;
}

void forEachPair(const Table& table, bool strangers,
                 const std::function<void(KindId, KindId, const PairFacts&)>& visit) {
  // A pair needs an entry of each kind's list. Those of the firsts are fetched for a block of
  // seconds at a time, since one entry from each of thousands of lists would miss every cache.
  constexpr std::size_t kBlock = 16;
  const std::size_t kinds = table.kinds.size();
  std::vector<std::size_t> cursors(kinds);
  std::vector<Meeting> backwards;
  const Meeting none;
  for (std::size_t second = 0; second < kinds; ++second) {
    if (second % kBlock == 0) {
      backwards.assign(kBlock * kinds, none);
      for (std::size_t first = 0; first < kinds; ++first) {
        const std::vector<Meeting>& list = table.kinds[first].meetings;
        for (std::size_t& at = cursors[first]; at < list.size() && list[at].cause < second + kBlock;
             ++at)
          backwards[(static_cast<std::size_t>(list[at].cause) % kBlock * kinds) + first] = list[at];
      }
    }
    const KindCounts& seconds = table.kinds[second];
    auto next = seconds.meetings.begin();
    for (std::size_t first = 0; first < kinds && seconds.events != 0; ++first) {
      const bool isListed = next != seconds.meetings.end() && next->cause == first;
      const Meeting& forward = isListed ? *next++ : none;
      const Meeting& backward = backwards[(second % kBlock * kinds) + first];
      const bool met = isListed || backward.opening != 0;
      if (first != second && table.kinds[first].events != 0 && (met || strangers))
        visit(static_cast<KindId>(first), static_cast<KindId>(second),
              PairFacts(table.kinds[first], seconds, forward, backward));
    }
  }
}

} // namespace tacit::temporal
