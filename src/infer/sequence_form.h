#pragma once

#include "infer/fixed_facts.h"
#include "summary/sequence_plan.h"

#include <span>

namespace tacit::infer {

/// Writes claims about a point's sequences for one role.
class SequenceSpeller {
public:
  SequenceSpeller(const model::Point& point, const FixedFacts& columns, model::Role role);

  /// That every element in the candidate's range, or with `exists` some, compares by `op`.
  model::Expr comparison(const summary::SequenceCandidate& candidate, model::Op op,
                         bool exists) const;
  /// That every element compares by `op` with at least one of `values`.
  model::Expr everyElement(std::uint32_t sequence, model::Op op, std::span<const Int> values) const;
  /// That the sequence is one of `wholes`.
  model::Expr oneOf(std::uint32_t sequence, std::span<const std::vector<Int>> wholes) const;

private:
  model::Expr object(const model::Sequence& sequence) const;
  model::Expr element(const model::Sequence& sequence, const model::Expr& index) const;
  model::Expr position(const summary::IndexBound& bound) const;
  model::Expr partner(const summary::SequenceCandidate& candidate) const;

  const model::Point& point_;
  const FixedFacts& columns_;
  model::Role role_;
  /// The quantifiers' variable, which hides no name of the point.
  model::Expr index_;
};

} // namespace tacit::infer
