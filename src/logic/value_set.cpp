#include "logic/value_set.h"

#include <algorithm>

namespace tacit::logic {

ValueSet::ValueSet(Interval interval) {
  if (interval.low <= interval.high) intervals_.push_back(interval);
}

ValueSet ValueSet::operator~() const {
  ValueSet rest;
  Int next = kIntMin;
  for (const Interval& interval : intervals_) {
    if (interval.low > next) rest.intervals_.push_back({next, interval.low - 1});
    if (interval.high == kIntMax) return rest;
    next = interval.high + 1;
  }
  rest.intervals_.push_back({next, kIntMax});
  return rest;
}

ValueSet operator&(const ValueSet& a, const ValueSet& b) {
  ValueSet common;
  auto left = a.intervals_.begin();
  auto right = b.intervals_.begin();
  while (left != a.intervals_.end() && right != b.intervals_.end()) {
    const Interval overlap{std::max(left->low, right->low), std::min(left->high, right->high)};
    if (overlap.low <= overlap.high) common.intervals_.push_back(overlap);
    ++(left->high < right->high ? left : right);
  }
  return common;
}

} // namespace tacit::logic
