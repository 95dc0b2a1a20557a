#include "summary/watch.h"

#include "model/body.h"

#include <algorithm>
#include <bit>
#include <iterator>

namespace tacit::summary {
namespace {

/// Enough for a long run's counters, and little enough that sums of columns seldom wrap.
constexpr Int kMostStretch = Int{1} << 36U;
constexpr std::size_t kMostStretchedBounds = 32;

struct Interval {
  Int low = 0;
  Int high = 0;

  Int span() const { return high - low; }
};

Interval numbersOfWord(const model::Type& type) {
  return type.isFloat() || (type.isSigned && !type.isPointer()) ? Interval{INT64_MIN, INT64_MAX}
                                                                : Interval{0, UINT64_MAX};
}

/// Beyond the start, the processor sees the pattern by itself.
template <typename Item>
void prefetchStart(const std::vector<Item>& items) {
  constexpr std::size_t kLineBytes = 64;
  const std::span bytes = std::as_bytes(std::span(items));
  for (std::size_t at = 0; at < std::min(bytes.size(), 8 * kLineBytes); at += kLineBytes)
    __builtin_prefetch(&bytes[at]);
}

Bound boundOf(std::int32_t left, std::int32_t right, Interval interval) {
  return {left, right, static_cast<Word>(interval.low), static_cast<Word>(interval.span())};
}

} // namespace

class Watch::Builder {
public:
  Builder(const Facts& facts, const ScreenPlan& plan, Watch& watch)
      : facts_(facts), plan_(plan), watch_(watch), places_(facts.columns.size()) {}

  void run() {
    placeColumns();
    for (const ScreenPlan::SmallEquation& equation : plan_.smallEquations)
      keepFromWrapping(equation);
    for (const ScreenPlan::Pair& pair : plan_.pairs) keepFromWrapping(facts_.pairs[pair.index]);
    for (const ScreenPlan::Pair& pair : plan_.pairs) addPair(pair);
    for (const Quantity& quantity : quantities_) {
      watch_.bounds_.push_back(boundOf(quantity.left, quantity.right, quantity.seen));
      watch_.leeways_.push_back(
          {static_cast<Word>(quantity.room.low), static_cast<Word>(quantity.room.span())});
    }
    std::ranges::copy_if(facts_.extrema, std::back_inserter(watch_.extrema_),
                         [&](const Extremum& extremum) { return needsTest(extremum, facts_); });
  }

private:
  /// A leader, or the difference of two.
  struct Quantity {
    std::int32_t left = 0;
    std::int32_t right = kZeroColumn;
    Interval seen;
    /// What `seen` may stretch to.
    Interval room;
    /// If so, any other value is caught.
    bool hasFewValues = false;
  };

  /// A column is its quantity, if it has one, plus `shift`.
  struct Place {
    std::uint32_t quantity = model::kNone;
    Int shift = 0;
  };

  void placeColumns() {
    for (const std::uint32_t column : plan_.leaders) addLeader(column);
    for (const auto& [column, leader, shift] : plan_.constants) {
      places_[column].shift = facts_.hull.origin()[column];
      watch_.rigid_.push_back({static_cast<std::int32_t>(column), kZeroColumn, shift, 0});
    }
    for (const auto& [column, leader, shift] : plan_.followers) {
      watch_.rigid_.push_back(
          {static_cast<std::int32_t>(column), static_cast<std::int32_t>(leader), shift, 0});
      place(column, {places_[leader].quantity,
                     facts_.hull.origin()[column] - facts_.hull.origin()[leader]});
    }
  }

  void addLeader(std::uint32_t column) {
    const ColumnFacts& known = facts_.columns[column];
    const auto index = static_cast<std::uint32_t>(quantities_.size());
    const Int margin = known.values.empty() && !facts_.types[column].isFloat() ? kMostStretch : 0;
    quantities_.push_back({.left = static_cast<std::int32_t>(column),
                           .seen = {known.min, known.max},
                           .room = {known.min - margin, known.max + margin},
                           .hasFewValues = !known.values.empty()});
    if (known.values.empty() && known.modulus > 1)
      watch_.strides_.push_back(
          {index, static_cast<Word>(known.min), static_cast<Word>(known.modulus)});
    if (!known.values.empty() && static_cast<Int>(known.values.size()) <= known.max - known.min) {
      FewValues& few = watch_.fewValues_.emplace_back();
      few.column = column;
      for (const Int value : known.values) few.values[few.count++] = static_cast<Word>(value);
    }
    place(column, {index, 0});
  }

  void place(std::uint32_t column, Place where) {
    places_[column] = where;
    Quantity& quantity = quantities_[where.quantity];
    const Interval whole = numbersOfWord(facts_.types[column]);
    quantity.room.low = std::max(quantity.room.low, whole.low - where.shift);
    quantity.room.high = std::min(quantity.room.high, whole.high - where.shift);
    if (!facts_.columns[column].zeroSeen) forbid(quantity, -where.shift);
  }

  /// It would be news if the quantity took this value.
  void forbid(Quantity& quantity, Int value) {
    if (value < quantity.seen.low)
      quantity.room.low = std::max(quantity.room.low, value + 1);
    else if (value > quantity.seen.high)
      quantity.room.high = std::min(quantity.room.high, value - 1);
    else if (!quantity.hasFewValues)
      watch_.rigid_.push_back(
          boundOf(quantity.left, quantity.right, {value + 1, value + UINT64_MAX}));
  }

  Int reachOf(std::uint32_t column) const {
    const std::uint32_t index = places_[column].quantity;
    return index == model::kNone ? 0 : quantities_[index].room.span();
  }

  void pin(std::uint32_t column) {
    if (const std::uint32_t index = places_[column].quantity; index != model::kNone)
      quantities_[index].room = quantities_[index].seen;
  }

  void keepFromWrapping(const ScreenPlan::SmallEquation& equation) {
    Int reach = 0;
    for (const auto& [column, weight] : equation.terms)
      reach += magnitude(static_cast<std::int64_t>(weight)) * reachOf(column);
    if (reach <= UINT64_MAX) return;
    for (const Weighted& term : equation.terms) pin(term.column);
  }

  void keepFromWrapping(const PairFacts& pair) {
    if (reachOf(pair.left) + reachOf(pair.right) <= UINT64_MAX) return;
    pin(pair.left);
    pin(pair.right);
  }

  /// The plan has the pairs with the same leaders together, and first the one that tests the range.
  void addPair(const ScreenPlan::Pair& planned) {
    const PairFacts& pair = facts_.pairs[planned.index];
    if (facts_.types[pair.left].isFloat() ||
        reachOf(pair.left) + reachOf(pair.right) > UINT64_MAX) {
      watch_.otherPairs_.push_back(planned.index);
      return;
    }
    Place left = places_[pair.left];
    Place right = places_[pair.right];
    Interval difference{pair.min, pair.max};
    if (left.quantity > right.quantity) {
      std::swap(left, right);
      difference = {-pair.max, -pair.min};
    }
    const Int shift = left.shift - right.shift;
    if (planned.testRange) {
      const Quantity a = quantities_[left.quantity];
      const Quantity b = quantities_[right.quantity];
      quantities_.push_back({.left = a.left,
                             .right = b.left,
                             .seen = {difference.low - shift, difference.high - shift},
                             .room = {a.room.low - b.room.high, a.room.high - b.room.low}});
    }
    if (!pair.equalSeen)
      forbid(right.quantity == model::kNone ? quantities_[left.quantity] : quantities_.back(),
             -shift);
  }

  const Facts& facts_;
  const ScreenPlan& plan_;
  Watch& watch_;
  std::vector<Place> places_;
  std::vector<Quantity> quantities_;
};

Watch::Watch(const Facts& facts, const ScreenPlan& plan)
    : width_(facts.columns.size()), leaders_(plan.leaders.size()) {
  // NaN lies outside a column's range.
  isSet_ = std::ranges::none_of(
      plan.leaders, [&](std::uint32_t column) { return facts.columns[column].nanSeen; });
  if (isSet_) Builder(facts, plan, *this).run();
}

void Watch::prefetch() const {
  prefetchStart(rigid_);
  prefetchStart(bounds_);
  prefetchStart(fewValues_);
  prefetchStart(strides_);
  if (stretched_.empty()) return;
  prefetchStart(stretched_);
  prefetchStart(leeways_);
  prefetchStart(witnesses_);
}

bool Watch::stretch(std::size_t index, const Word* rows, const BatchColumn* columns,
                    std::size_t row) {
  Bound& bound = bounds_[index];
  const Word value = columns[bound.left].words[row] - columns[bound.right].words[row];
  if (value - bound.low <= bound.span) return true;
  Leeway& leeway = leeways_[index];
  if (value - leeway.low > leeway.span) return false;
  const bool isHigher = value - leeway.low > bound.low - leeway.low;
  std::uint32_t& witness = leeway.witnesses[isHigher ? 1 : 0];
  if (witness == kNoWitness) {
    if (leeway.witnesses[isHigher ? 0 : 1] == kNoWitness) {
      if (stretched_.size() == kMostStretchedBounds) return false;
      stretched_.push_back(static_cast<std::uint32_t>(index));
    }
    witness = static_cast<std::uint32_t>(witnesses_.size());
    witnesses_.resize(witness + width_);
  }
  std::copy_n(rows + (row * strideOf(width_)), width_, &witnesses_[witness]);
  bound.span = isHigher ? value - bound.low : bound.span + (bound.low - value);
  if (!isHigher) bound.low = value;
  return true;
}

bool Watch::fit(const Kernels& kernels, std::size_t first, std::size_t end, const Word* rows,
                const BatchColumn* columns) {
  // The last row of a counter makes the others old news.
  for (const std::uint32_t index : stretched_)
    if (index >= first && index < end && !stretch(index, rows, columns, kBatchRows - 1))
      return false;
  for (std::size_t index = first;; ++index) {
    index += kernels.boundsKept(columns, bounds_.data() + index, end - index);
    if (index == end) return true;
    const Bound& bound = bounds_[index];
    RowSet outside =
        kernels.outside(columns[bound.left], columns[bound.right], bound.low, bound.span);
    while (outside != 0) {
      const std::size_t row = std::bit_width(outside) - 1;
      outside ^= RowSet{1} << row;
      if (!stretch(index, rows, columns, row)) return false;
    }
  }
}

bool Watch::admits(const Kernels& kernels, const Word* rows, const BatchColumn* columns) {
  // In this order, since a witness takes the place of an earlier one: it must be as far out in the
  // followers too, and its difference must not have wrapped.
  if (!isSet_ || kernels.boundsKept(columns, rigid_.data(), rigid_.size()) != rigid_.size() ||
      !fit(kernels, 0, leaders_, rows, columns) ||
      !fit(kernels, leaders_, bounds_.size(), rows, columns))
    return false;
  const auto hasNewValue = [&](const FewValues& few) {
    return kernels.notAmong(columns[few.column], few.values.data(), few.count) != 0;
  };
  const auto isOutOfStep = [&](const Stride& stride) {
    const Bound& bound = bounds_[stride.bound];
    return (bound.low != stride.start && (stride.start - bound.low) % stride.modulus != 0) ||
           kernels.notMultiple(columns[bound.left], bound.low, stride.modulus) != 0;
  };
  return std::ranges::none_of(fewValues_, hasNewValue) &&
         std::ranges::none_of(strides_, isOutOfStep);
}

} // namespace tacit::summary
