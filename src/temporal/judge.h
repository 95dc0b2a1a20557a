// Tells the rules worth reading from those that chance or the program's structure explains.
#pragma once

#include "temporal/pair_facts.h"
#include "temporal/rules.h"
#include "temporal/verbs.h"

namespace tacit::temporal {

/// A rule by the numbers of its kinds.
struct Candidate {
  Score score;
  /// Among those of one standing, the higher the better.
  float merit = 0;
  KindId first = 0;
  KindId second = 0;
  Scope scope = Scope::Trace;
  Pattern pattern = Pattern::Alternating;
  Standing standing = Standing::Notable;
  /// Whether the second event undoes the first.
  bool isProtocol = false;
};

class Judge {
public:
  explicit Judge(const Summary& summary);

  /// Sets the standing, the merit and `isProtocol`.
  void assess(Candidate& candidate, const PairFacts& facts, double bits) const;

  /// Whether the one's function was ever called under the other's.
  bool reaches(KindId caller, KindId callee) const;
  /// Whether one of the two lies within the other's call.
  bool areNested(Scope scope, KindId first, KindId second) const;
  /// Whether `id` only ever stands for its one caller, which has no part in `partner`.
  bool standsForCaller(Scope scope, KindId id, KindId partner) const;
  /// Whether the names differ only in verbs that undo each other.
  bool areMirrored(KindId first, KindId second) const {
    return verbs_[first].isMirroredBy(verbs_[second]);
  }

private:
  const model::EventKind& kind(KindId id) const { return summary_.kinds[id]; }
  bool endsCall(Scope scope, KindId id) const;
  bool areInOneStretch(KindId first, KindId second) const;
  bool isProtocol(const Candidate& candidate) const;
  bool isTelling(const Candidate& candidate, const PairFacts& facts) const;
  Standing standingInProgram(const Candidate& candidate, const PairFacts& facts,
                             bool isSignificant) const;

  const Summary& summary_;
  std::vector<Verbs> verbs_;
  /// For each kind, the one that has its function's name, or else itself.
  std::vector<KindId> functions_;
  std::vector<std::vector<KindId>> callers_;
  /// By function, those that it was called under. Filled when first asked for.
  mutable std::vector<std::vector<bool>> ancestors_;
  /// The evidence that hardly any of the pairs would reach by chance.
  double enoughBits_;
};

} // namespace tacit::temporal
