#pragma once

#include "infer/observed_point.h"

namespace tacit::infer {

/// Which unseen routes could leave an output with another value than the observed ones do.
class UnseenRisks {
public:
  UnseenRisks(const ObservedPoint& point, model::Expr output);

  /// Those on which `claim`, which held on `routes`, could be wrong.
  IndexSet of(const model::Expr& claim, const IndexSet& routes) const;
  /// Those that were followed to their end, and are not plainly impossible.
  const IndexSet& replayed() const { return replayed_; }

private:
  bool holdsWith(const model::Expr& claim, const model::Expr& value) const;

  const ObservedPoint& point_;
  model::Expr output_;
  IndexSet departures_;
  IndexSet replayed_;
};

} // namespace tacit::infer
