#include "summary/sequence_trial.h"

#include "summary/facts.h"

#include <algorithm>
#include <map>
#include <optional>
#include <tuple>

namespace tacit::summary {
namespace {

using Partner = SequenceCandidate::With;

constexpr Positions kEveryPosition = ~Positions{0};

auto rangeKeyOf(const SequenceCandidate& c) {
  return std::tuple(c.sequence, c.from.column, c.from.offset, c.to.column, c.to.offset);
}

/// The index of the part that has this key. A new one is made by `make`.
template <typename Key, typename Part, typename Make>
std::uint32_t indexOfPart(std::map<Key, std::uint32_t>& known, const Key& key,
                          std::vector<Part>& parts, const Make& make) {
  const auto [place, isNew] = known.try_emplace(key, parts.size());
  if (isNew) parts.push_back(make());
  return place->second;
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
  std::map<decltype(comparisonKeyOf({})), std::uint32_t> comparisons;
  std::map<decltype(rangeKeyOf({})), std::uint32_t> ranges;
  std::map<std::tuple<std::uint32_t, std::uint32_t, bool, bool>, std::uint32_t> uses;
  entries_.reserve(indices.size());
  for (const std::uint16_t index : indices) {
    const SequenceCandidate& candidate = plan.candidates[index];
    const std::uint32_t comparison =
        indexOfPart(comparisons, comparisonKeyOf(candidate), comparisons_,
                    [&] { return Comparison{.of = &candidate}; });
    const std::uint32_t range = indexOfPart(ranges, rangeKeyOf(candidate), ranges_, [&] {
      return Range{.from = endAt(candidate.from),
                   .to = endAt(candidate.to),
                   .sequence = candidate.sequence,
                   .isWhole = coversWhole(point, candidate),
                   .ignoresOverrun = point.imported && candidate.isSingle()};
    });
    const std::uint32_t other = candidate.withSequence() ? candidate.other : candidate.sequence;
    const bool leads = candidate.with == Partner::Successor;
    const bool isText = candidate.with == Partner::Text;
    const std::uint32_t use = indexOfPart(uses, {range, other, leads, isText}, uses_, [&] {
      return Use{range, other, static_cast<std::uint8_t>(leads), static_cast<std::uint8_t>(isText)};
    });
    const bool seeks = candidate.with == Partner::Column && !candidate.isSingle();
    if (seeks) seekers_.push_back(static_cast<std::uint32_t>(entries_.size()));
    entries_.push_back({.comparison = comparison, .use = use, .index = index, .seeks = seeks});
  }
}

SequenceTrial::End SequenceTrial::endAt(const IndexBound& bound) {
  const auto index = static_cast<std::uint32_t>(
      std::ranges::find(indices_, bound.column, &Index::column) - indices_.begin());
  if (index == indices_.size())
    indices_.push_back({bound.column, point_->columns[bound.column].type.isSigned});
  return {index, bound.offset};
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

inline void SequenceTrial::locate(Range& range, const SequenceRow& row) const {
  const SequenceReading& own = row.readings[range.sequence];
  range.isTried = row.present[range.sequence];
  range.falsifies = own.hasNan() ? 1 : 0;
  range.positions = firstPositions(own.length());
  if (range.isWhole) return;
  const std::int64_t from = indices_[range.from.index].value + range.from.offset;
  const std::int64_t to = indices_[range.to.index].value + range.to.offset;
  // Whether a range is empty is hard to foresee, so that takes no branch.
  const auto ifFilled = static_cast<Positions>((from - to) >> 63U);
  const auto room = static_cast<Positions>(from | (static_cast<std::int64_t>(own.length()) - to));
  if ((room & ifFilled) >> 63U != 0) [[unlikely]] {
    range.falsifies = 1;
    if (range.ignoresOverrun) range.isTried = 0;
  }
  range.positions = ifFilled & ((kEveryPosition >> (static_cast<Word>(from - to) % 64))
                                << (static_cast<Word>(from) % 64));
}

void SequenceTrial::add(const SequenceRow& row) {
  constexpr std::int64_t kFar = std::int64_t{1} << 61U;
  for (Index& index : std::span(indices_).subspan(1)) {
    const auto value = static_cast<std::int64_t>(row.fixed[index.column]);
    index.value = value < 0 && !index.isSigned ? kFar : std::clamp(value, -kFar, kFar);
  }
  for (Comparison& comparison : comparisons_)
    if (row.present[comparison.of->sequence] != 0) update(comparison, row);
  for (Range& range : ranges_) locate(range, row);

  const std::span<const Comparison> comparisons = comparisons_;
  const std::span<const Range> ranges = ranges_;
  const std::span<Use> uses = uses_;
  const std::span<const std::uint8_t> present = row.present;
  for (Use& use : uses) {
    const Range& range = ranges[use.range];
    const Word isTried = range.isTried & present[use.other];
    if ((isTried & range.falsifies) != 0) [[unlikely]]
      use.isFalsified = true;
    const Positions positions = (range.positions & (range.positions >> use.lead)) | use.least;
    use.positions = positions & (0 - isTried);
    use.tries += isTried;
    use.emptyTries += isTried & Word{positions == 0};
  }
  for (Entry& entry : entries_) {
    const Orders now = comparisons[entry.comparison].orders;
    const Positions positions = uses[entry.use].positions;
    entry.orders.less |= now.less & positions;
    entry.orders.equal |= now.equal & positions;
    entry.orders.greater |= now.greater & positions;
    entry.orders.falsified |= now.falsified & positions;
  }
  std::erase_if(seekers_, [&](std::uint32_t seeker) {
    Entry& entry = entries_[seeker];
    const Positions positions = uses[entry.use].positions;
    entry.seeks = (comparisons[entry.comparison].orders.equal & positions) != 0 || positions == 0;
    return !entry.seeks;
  });
}

std::vector<std::uint16_t> SequenceTrial::report(std::span<Outcomes> outcomes) {
  std::vector<std::uint16_t> alive;
  for (const Entry& entry : entries_) {
    const Use& use = uses_[entry.use];
    unsigned seen = 0;
    if (entry.orders.less != 0) seen |= Outcomes::kLess;
    if (entry.orders.equal != 0) seen |= Outcomes::kEqual;
    if (entry.orders.greater != 0) seen |= Outcomes::kGreater;
    if (entry.orders.falsified != 0 || use.isFalsified) seen |= Outcomes::kDead;
    if (use.emptyTries != 0 || (use.tries != 0 && !entry.seeks)) seen |= Outcomes::kMissing;
    outcomes[entry.index].merge({seen, use.tries - use.emptyTries});
    if (!outcomes[entry.index].dead()) alive.push_back(entry.index);
  }
  for (Use& use : uses_) use.tries = use.emptyTries = 0;
  return alive;
}

} // namespace tacit::summary
