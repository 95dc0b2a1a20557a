#pragma once

#include "base/integer.h"

#include <span>
#include <vector>

namespace tacit::logic {

/// Closed. `kIntMin` and `kIntMax` stand for no bound.
struct Interval {
  Int low = kIntMin;
  Int high = kIntMax;

  bool isPoint() const { return low == high; }
  bool within(const Interval& outer) const { return low >= outer.low && high <= outer.high; }
  friend auto operator<=>(const Interval&, const Interval&) = default;
};

/// A set of integers, as intervals in order that neither overlap nor touch.
class ValueSet {
public:
  ValueSet() = default;
  explicit ValueSet(Interval interval);
  static ValueSet only(Int value) { return ValueSet({value, value}); }

  bool empty() const { return intervals_.empty(); }
  std::span<const Interval> intervals() const { return intervals_; }
  bool meets(const ValueSet& other) const { return !(*this & other).empty(); }
  bool within(const ValueSet& other) const { return (*this & other) == *this; }

  ValueSet operator~() const;
  friend ValueSet operator&(const ValueSet& a, const ValueSet& b);
  friend ValueSet operator|(const ValueSet& a, const ValueSet& b) { return ~(~a & ~b); }
  friend auto operator<=>(const ValueSet&, const ValueSet&) = default;

private:
  std::vector<Interval> intervals_;
};

} // namespace tacit::logic
