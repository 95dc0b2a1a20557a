// Which claims about sequences follow from which.
#pragma once

#include "infer/fixed_facts.h"
#include "summary/sequence_plan.h"

#include <map>

namespace tacit::infer {

/// A candidate that was never falsified.
struct SequenceFinding {
  const summary::SequenceCandidate* candidate = nullptr;
  /// The orders, as in `summary::Outcomes`, that its comparison allows.
  unsigned orders = 0;
  /// Whether it speaks of some element, rather than of each.
  bool exists = false;
  std::uint64_t support = 0;
};

/// Takes what was seen of the scalars as given: those relations are claims of their own.
class SequenceImplication {
public:
  SequenceImplication(const model::Point& point, const FixedFacts& columns)
      : point_(point), columns_(columns) {}

  bool implies(const SequenceFinding& a, const SequenceFinding& b);

private:
  FixedFacts::Interval difference(model::ColumnId a, model::ColumnId b);
  bool atMost(const summary::IndexBound& a, const summary::IndexBound& b);
  bool covers(const summary::SequenceCandidate& outer, const summary::SequenceCandidate& inner);
  bool scalarImplies(const SequenceFinding& a, const SequenceFinding& b);
  bool pairImplies(const SequenceFinding& a, const SequenceFinding& b);

  const model::Point& point_;
  const FixedFacts& columns_;
  std::map<std::pair<model::ColumnId, model::ColumnId>, FixedFacts::Interval> differences_;
};

} // namespace tacit::infer
