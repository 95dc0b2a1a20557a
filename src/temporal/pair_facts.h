// From the counts of a pair of events to the patterns that it keeps.
#pragma once

#include "temporal/summary.h"

#include <functional>

namespace tacit::temporal {

/// How well a pair keeps one pattern.
struct Score {
  /// The cases that keep the pattern, and those that break it. A case is a first event with the
  /// second that answers it, or a stray one; for a pattern that does not limit repeats, a strand.
  std::uint64_t support = 0;
  std::uint64_t faults = 0;

  double satisfaction() const {
    return faults == 0 ? 1 : static_cast<double>(support) / static_cast<double>(support + faults);
  }
};

class PairFacts {
public:
  PairFacts(const Table& table, KindId first, KindId second);
  /// `forward` is what the second kind has of the first, and `backward` the reverse.
  PairFacts(const KindCounts& first, const KindCounts& second, const Meeting& forward,
            const Meeting& backward);

  Score scoreOf(Pattern pattern) const;
  /// The strictest pattern with at least that satisfaction, among those that imply `wanted`.
  std::optional<Pattern> strictest(double satisfaction, std::optional<Pattern> wanted = {}) const;
  /// Minus the logarithm of the chance that shuffled events would keep it so well.
  double bitsOfEvidence(Pattern pattern) const;
  /// Whether the first was answered more than once in some strand.
  bool recurs() const { return answered_ > opened_; }
  /// Whether the two alternate well, and better with the second as the first.
  bool runsTheOtherWay() const;

private:
  std::uint64_t firsts_;
  std::uint64_t seconds_;
  std::uint64_t strandsOfFirst_;
  std::uint64_t strandsOfSecond_;
  /// The firsts after which the next of the two was a second.
  std::uint64_t answered_;
  /// The same with the two swapped.
  std::uint64_t returned_;
  std::uint64_t doubled_;
  /// Of the strands that have both: those that open with the first, those that open with the
  /// second, and those that close with the second.
  std::uint64_t opened_;
  std::uint64_t openedBySecond_;
  std::uint64_t closed_;
};

/// Visits each ordered pair of kinds that met, and with `strangers` also those that never did.
void forEachPair(const Table& table, bool strangers,
                 const std::function<void(KindId, KindId, const PairFacts&)>& visit);

} // namespace tacit::temporal
