#include "infer/sequence_implication.h"

namespace tacit::infer {
namespace {

using summary::Outcomes;
using summary::SequenceCandidate;
using With = SequenceCandidate::With;

bool withinOrders(unsigned orders, unsigned allowed) { return (orders & ~allowed) == 0; }

unsigned mirroredOrders(unsigned orders) {
  return (orders & Outcomes::kEqual) | ((orders & Outcomes::kLess) != 0 ? Outcomes::kGreater : 0) |
         ((orders & Outcomes::kGreater) != 0 ? Outcomes::kLess : 0);
}

/// How an element can compare with `y`, given how it does with `x` and the bounds of `x - y`.
unsigned carriedOrders(unsigned orders, const FixedFacts::Interval& gap) {
  unsigned carried = 0;
  if ((orders & Outcomes::kLess) != 0)
    carried |= gap.max <= 0 ? Outcomes::kLess : Outcomes::kAnyOrder;
  if ((orders & Outcomes::kGreater) != 0)
    carried |= gap.min >= 0 ? Outcomes::kGreater : Outcomes::kAnyOrder;
  if ((orders & Outcomes::kEqual) != 0) {
    carried |= (gap.min < 0 ? Outcomes::kLess : 0) | (gap.max > 0 ? Outcomes::kGreater : 0) |
               (gap.min <= 0 && gap.max >= 0 ? Outcomes::kEqual : 0);
  }
  return carried;
}

/// Between sequences of one length, it makes no difference at which end they are lined up.
With alignedAtHead(With with) {
  if (with == With::ReversedEnd) return With::ReversedHead;
  return with == With::End || with == With::Text ? With::Same : with;
}

} // namespace

FixedFacts::Interval SequenceImplication::difference(model::ColumnId a, model::ColumnId b) {
  const auto [place, added] = differences_.try_emplace({a, b});
  if (added) place->second = columns_.difference(a, b);
  return place->second;
}

bool SequenceImplication::atMost(const summary::IndexBound& a, const summary::IndexBound& b) {
  const FixedFacts::Interval gap = difference(a.column, b.column);
  return !gap.empty() && gap.max + a.offset <= b.offset;
}

bool SequenceImplication::covers(const SequenceCandidate& outer, const SequenceCandidate& inner) {
  // A finding's range is within its sequence whenever it is not empty.
  const summary::IndexBound end{point_.sequences[inner.sequence].length};
  return (outer.from == summary::IndexBound{} || atMost(outer.from, inner.from)) &&
         (outer.to == end || atMost(inner.to, outer.to));
}

bool SequenceImplication::scalarImplies(const SequenceFinding& a, const SequenceFinding& b) {
  const SequenceCandidate& first = *a.candidate;
  const SequenceCandidate& second = *b.candidate;
  if (b.exists ? !(a.exists || first.isSingle()) || !covers(second, first)
               : a.exists || !covers(first, second))
    return false;
  FixedFacts::Interval gap = difference(first.other, second.other);
  if (gap.empty()) return false;
  const Int shift = first.constant.value() - second.constant.value();
  return withinOrders(carriedOrders(a.orders, {gap.min + shift, gap.max + shift}), b.orders);
}

bool SequenceImplication::pairImplies(const SequenceFinding& a, const SequenceFinding& b) {
  const SequenceCandidate& first = *a.candidate;
  const SequenceCandidate& second = *b.candidate;
  const bool swapped = first.sequence == second.other && first.other == second.sequence;
  if (!swapped && (first.sequence != second.sequence || first.other != second.other)) return false;
  if (!withinOrders(swapped ? mirroredOrders(a.orders) : a.orders, b.orders)) return false;
  const FixedFacts::Interval gap =
      difference(point_.sequences[first.sequence].length, point_.sequences[first.other].length);
  const bool oneLength = gap.min == 0 && gap.max == 0;
  if (first.with == With::Text) return a.orders == Outcomes::kEqual;
  if (second.with == With::Text) return false;
  const bool alike = oneLength
                         ? alignedAtHead(first.with) == alignedAtHead(second.with)
                         : first.with == second.with && (!swapped || first.with == With::Same);
  return alike && covers(first, second);
}

bool SequenceImplication::implies(const SequenceFinding& a, const SequenceFinding& b) {
  const SequenceCandidate& first = *a.candidate;
  const SequenceCandidate& second = *b.candidate;
  if (first.withSequence() || second.withSequence())
    return first.withSequence() && second.withSequence() && pairImplies(a, b);
  if (first.sequence != second.sequence) return false;
  if (second.with != With::Successor) return first.with != With::Successor && scalarImplies(a, b);
  const bool uniform = !a.exists && a.orders == Outcomes::kEqual;
  const bool ordered = first.with == With::Successor && withinOrders(a.orders, b.orders);
  return (uniform || ordered) && covers(first, second);
}

} // namespace tacit::infer
