// Goes through all pairs, and keeps the best.
#pragma once

#include "temporal/judge.h"
#include "temporal/watcher.h"

namespace tacit::temporal {

struct Selection {
  double minSatisfaction = 1;
  std::optional<Pattern> pattern;
  /// Leaves out what holds exactly.
  bool onlyBroken = false;
  /// Lists everything, even that two events never meet. Otherwise rules that are not notable are
  /// kept only while they are few.
  bool exhaustive = false;
  /// Keeps only the best of the notable ones too.
  bool isBounded = false;
};

struct Ranking {
  /// Best first, in an order that does not depend on the numbers of the kinds.
  std::vector<Candidate> candidates;
  /// With those that were not kept.
  std::uint64_t total = 0;
};

Ranking rank(const Summary& summary, const Judge& judge, const Selection& selection);

model::Rule ruleOf(const Summary& summary, const Candidate& candidate);

/// The pairs whose breaches are worth keeping: few enough to watch at a bounded cost an event.
Watcher::Wanted likelyRules(const Summary& summary, bool onlyBroken);

} // namespace tacit::temporal
