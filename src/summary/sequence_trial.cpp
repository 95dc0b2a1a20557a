#include "summary/sequence_trial.h"

#include "summary/facts.h"

#include <algorithm>
#include <map>
#include <tuple>

namespace tacit::summary {
namespace {

using Partner = SequenceCandidate::With;

constexpr Positions kEveryPosition = ~Positions{0};

bool seeksMember(const SequenceCandidate& candidate) {
  return candidate.with == Partner::Column && !candidate.isSingle();
}

/// Equal for candidates that look at the same positions on the same rows.
auto rangeKeyOf(const SequenceCandidate& c) {
  return std::tuple(c.sequence, c.from.column, c.from.offset, c.to.column, c.to.offset,
                    c.withSequence() ? c.other : model::kNone, c.with == Partner::Successor,
                    c.with == Partner::Text);
}

auto comparisonKeyOf(const SequenceCandidate& c) {
  return std::tuple(c.sequence, c.with, c.other,
                    c.with == Partner::Constant ? c.constant.value() : 0);
}

/// As `strcmp` has it, or nothing if either has a zero inside.
std::optional<int> textOrder(const SequenceReading& a, const SequenceReading& b) {
  for (const SequenceReading* text : {&a, &b})
    for (std::size_t k = 0; k < text->length() && text->min() <= 0; ++k)
      if ((*text)[k] == 0) return std::nullopt;
  std::size_t k = 0;
  while (k < a.length() && k < b.length() && a[k] == b[k]) ++k;
  const auto byte = [k](const SequenceReading& text) {
    return static_cast<unsigned char>(k == text.length() ? 0 : text[k]);
  };
  return byte(a) - byte(b);
}

} // namespace

SequenceTrial::SequenceTrial(const model::Point& point, const SequencePlan& plan,
                             std::span<const std::uint16_t> indices)
    : point_(&point), kernels_(&chosenKernels()) {
  std::vector<std::uint16_t> order(indices.begin(), indices.end());
  std::ranges::sort(order, {}, [&](std::uint16_t index) {
    return std::pair(rangeKeyOf(plan.candidates[index]), !seeksMember(plan.candidates[index]));
  });
  std::map<decltype(comparisonKeyOf({})), std::uint32_t> known;
  entries_.reserve(order.size());
  for (const std::uint16_t index : order) {
    const SequenceCandidate& candidate = plan.candidates[index];
    const auto [place, isNew] = known.try_emplace(comparisonKeyOf(candidate), known.size());
    if (isNew) comparisons_.push_back({.of = &candidate});
    const auto first = static_cast<std::uint32_t>(entries_.size());
    if (ranges_.empty() || rangeKeyOf(*ranges_.back().of) != rangeKeyOf(candidate))
      ranges_.push_back({.of = &candidate, .endSeekers = first});
    entries_.push_back({.comparison = place->second, .index = index});
    ranges_.back().endEntry = first + 1;
    if (seeksMember(candidate)) ++ranges_.back().endSeekers;
  }
}

SequenceTrial::Orders SequenceTrial::compareWithValue(const SequenceReading& own, Int value) const {
  if (value < own.min()) return {.greater = kEveryPosition};
  if (value > own.max()) return {.less = kEveryPosition};
  const auto [less, greater] = kernels_->orderWithKey(
      own.keys(), static_cast<std::int64_t>(value - own.bias()), own.length());
  return {less, ~(less | greater), greater};
}

/// The first `length` elements with those of `other` that are `shift` further on.
SequenceTrial::Orders SequenceTrial::compareAligned(const SequenceReading& own,
                                                    const SequenceReading& other, std::size_t shift,
                                                    std::size_t length) const {
  const auto [less, greater] = kernels_->orderWithKeys(own.keys(), other.keys() + shift, length);
  return {less, ~(less | greater), greater, ~firstPositions(length)};
}

SequenceTrial::Orders SequenceTrial::compareWithSequence(Partner with, const SequenceReading& own,
                                                         const SequenceReading& other) const {
  if (with == Partner::Text) {
    const std::optional<int> order = textOrder(own, other);
    if (!order) return {.falsified = 1};
    return {Positions{*order < 0}, Positions{*order == 0}, Positions{*order > 0}};
  }
  if (other.hasNan() || (with != Partner::Same && own.length() > other.length()))
    return {.falsified = kEveryPosition};
  const std::size_t length = std::min(own.length(), other.length());
  const bool isReversed = with == Partner::ReversedHead || with == Partner::ReversedEnd;
  const std::size_t shift =
      with == Partner::End || with == Partner::ReversedEnd ? other.length() - length : 0;
  if (!isReversed && own.bias() == other.bias()) return compareAligned(own, other, shift, length);
  Orders orders{.falsified = ~firstPositions(length)};
  for (std::size_t k = 0; k < length; ++k) {
    const Int partner = other[shift + (isReversed ? length - 1 - k : k)];
    orders.less |= Positions{own[k] < partner} << k;
    orders.greater |= Positions{own[k] > partner} << k;
  }
  orders.equal = ~(orders.less | orders.greater);
  return orders;
}

void SequenceTrial::update(Comparison& comparison, const SequenceRow& row) const {
  const SequenceCandidate& candidate = *comparison.of;
  const SequenceReading& own = row.readings[candidate.sequence];
  Word partner = 0;
  if (candidate.with == Partner::Column) partner = row.fixed[candidate.other];
  if (candidate.withSequence()) partner = row.readings[candidate.other].version();
  if (comparison.version == own.version() && comparison.partner == partner) return;
  comparison.version = own.version();
  comparison.partner = partner;

  if (candidate.withSequence()) {
    comparison.orders = compareWithSequence(candidate.with, own, row.readings[candidate.other]);
  } else if (own.length() == 0) {
    comparison.orders = {};
  } else if (candidate.with == Partner::Successor) {
    comparison.orders = compareAligned(own, own, 1, own.length() - 1);
  } else if (candidate.with == Partner::Constant) {
    comparison.orders = compareWithValue(own, candidate.constant.value());
  } else {
    const model::Type& type = point_->columns[candidate.other].type;
    const Int value = numberOf(type, partner);
    comparison.orders = type.isFloat() && value == kOrderedNan ? Orders{.falsified = kEveryPosition}
                                                               : compareWithValue(own, value);
  }
}

/// Also notes what holds of all the range's candidates.
Positions SequenceTrial::positionsOf(Range& range, const SequenceRow& row) const {
  const SequenceCandidate& candidate = *range.of;
  if (row.present[candidate.sequence] == 0 ||
      (candidate.withSequence() && row.present[candidate.other] == 0))
    return 0;
  const SequenceReading& own = row.readings[candidate.sequence];
  const auto position = [&](const IndexBound& bound) -> Int {
    if (bound.column == model::kNone) return bound.offset;
    return point_->columns[bound.column].type.decode(row.fixed[bound.column]) + bound.offset;
  };
  const Int from = position(candidate.from);
  const Int to = position(candidate.to);
  const bool overruns = from < to && (from < 0 || to > static_cast<Int>(own.length()));
  // A trace has nothing there, but a program has memory that a check would read.
  if (overruns && point_->imported && candidate.isSingle()) return 0;
  range.isTried = true;
  if (overruns || own.hasNan()) {
    range.seen = Outcomes::kDead;
    return 0;
  }
  Positions positions = from < to ? firstPositions(static_cast<std::size_t>(to - from))
                                        << static_cast<unsigned>(from)
                                  : 0;
  if (candidate.with == Partner::Successor) positions &= positions >> 1U;
  if (candidate.with == Partner::Text) positions = 1;
  if (positions == 0) range.seen |= Outcomes::kMissing;
  return positions;
}

void SequenceTrial::add(const SequenceRow& row) {
  for (Comparison& comparison : comparisons_)
    if (row.present[comparison.of->sequence] != 0) update(comparison, row);
  std::uint32_t next = 0;
  for (Range& range : ranges_) {
    const std::uint32_t first = std::exchange(next, range.endEntry);
    const Positions positions = positionsOf(range, row);
    if (positions == 0) continue;
    ++range.support;
    for (Entry& entry : std::span(entries_).first(next).subspan(first)) {
      const Orders now = comparisons_[entry.comparison].orders;
      entry.orders.less |= now.less & positions;
      entry.orders.equal |= now.equal & positions;
      entry.orders.greater |= now.greater & positions;
      entry.orders.falsified |= now.falsified & positions;
    }
    for (std::uint32_t i = range.endSeekers; i-- > first;)
      if ((comparisons_[entries_[i].comparison].orders.equal & positions) == 0)
        std::swap(entries_[i], entries_[--range.endSeekers]);
  }
}

std::vector<std::uint16_t> SequenceTrial::report(std::span<Outcomes> outcomes) {
  std::vector<std::uint16_t> alive;
  std::uint32_t at = 0;
  for (Range& range : ranges_) {
    const std::uint64_t support = std::exchange(range.support, 0);
    for (; at < range.endEntry; ++at) {
      const auto& [orders, comparison, index] = entries_[at];
      unsigned seen = range.seen;
      if (orders.less != 0) seen |= Outcomes::kLess;
      if (orders.equal != 0) seen |= Outcomes::kEqual;
      if (orders.greater != 0) seen |= Outcomes::kGreater;
      if (orders.falsified != 0) seen |= Outcomes::kDead;
      if (range.isTried && at >= range.endSeekers) seen |= Outcomes::kMissing;
      outcomes[index].merge({seen, support});
      if (!outcomes[index].dead()) alive.push_back(index);
    }
  }
  return alive;
}

} // namespace tacit::summary
