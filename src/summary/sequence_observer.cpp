#include "summary/sequence_observer.h"

#include "base/hash.h"
#include "model/path.h"
#include "summary/facts.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

namespace tacit::summary {
namespace {

/// Going through the candidates costs as much as this many elements more.
constexpr std::size_t kChargePerRow = 96;
constexpr std::size_t kMostWaiting = 512;
constexpr Outcomes kFalsified{.seen = Outcomes::kDead};

/// Gives nothing for a NaN.
std::optional<Int> comparableNumber(const model::Type& type, Word word) {
  if (!type.isFloat()) return type.decode(word);
  const auto real = std::bit_cast<double>(word);
  return std::isnan(real) ? std::nullopt : std::optional(orderedFloat(real));
}

Word elementWord(const model::Sequence& sequence, std::span<const Word> packed, std::size_t index) {
  const std::size_t start = index * sequence.width * 8;
  const unsigned spare = 64 - (sequence.width * 8U);
  const Word high = (packed[start / 64] >> (start % 64)) << spare;
  return sequence.element.isSigned ? static_cast<Word>(static_cast<std::int64_t>(high) >> spare)
                                   : high >> spare;
}

std::size_t packedWords(const model::Sequence& sequence, std::size_t length) {
  return ((length * sequence.width) + sizeof(Word) - 1) / sizeof(Word);
}

template <typename Number>
unsigned outcomeOf(Number a, Number b) {
  if (a == b) return Outcomes::kEqual;
  return a < b ? Outcomes::kLess : Outcomes::kGreater;
}

template <typename Partner>
Outcomes compareEach(std::span<const Int> elements, std::size_t from, std::size_t to,
                     Partner partner) {
  unsigned seen = 0;
  for (std::size_t k = from; k < to && seen != Outcomes::kAnyOrder; ++k)
    seen |= outcomeOf(elements[k], partner(k));
  return {seen, from < to ? 1U : 0U};
}

Outcomes compareTexts(std::span<const Int> a, std::span<const Int> b) {
  if (std::ranges::count(a, 0) != 0 || std::ranges::count(b, 0) != 0) return kFalsified;
  const auto [left, right] = std::ranges::mismatch(a, b);
  const auto byte = [](auto position, auto text) {
    return static_cast<unsigned char>(position == text.end() ? 0 : *position);
  };
  return {outcomeOf(byte(left, a), byte(right, b)), 1};
}

} // namespace

SequenceObserver::SequenceObserver(const model::Point& point, const SequencePlan& plan,
                                   std::span<const Word> key)
    : point_(&point), plan_(&plan), current_(point.sequences.size()), numbers_(point.fixedColumns),
      waiting_(1) {
  const auto present = [&](model::ColumnId id) {
    return id == model::kNone || !model::isAbsent(point.columns[id], key);
  };
  for (std::size_t i = 0; i < current_.size(); ++i) {
    const model::Sequence& sequence = point.sequences[i];
    current_[i].recorded = present(sequence.length) && (sequence.absentBit == model::kNone ||
                                                        !model::keyBit(key, sequence.absentBit));
  }
  for (std::size_t i = 0; i < plan.candidates.size(); ++i) {
    const SequenceCandidate& candidate = plan.candidates[i];
    if (current_[candidate.sequence].recorded && present(candidate.from.column) &&
        present(candidate.to.column) &&
        (candidate.with != SequenceCandidate::With::Column || present(candidate.other)))
      live_[0].push_back(static_cast<std::uint16_t>(i));
  }
  for (std::size_t i = 1; i < std::size_t{1} << plan.flags.size(); ++i) live_[i] = live_[0];
  findInputs();
}

void SequenceObserver::findInputs() {
  seed_ = mixHash(seed_, 1);
  inputs_ = plan_->flags;
  for (const model::Sequence& sequence : point_->sequences) inputs_.push_back(sequence.length);
  for (const std::vector<std::uint16_t>& live : live_) {
    for (const std::uint16_t index : live) {
      const SequenceCandidate& candidate = plan_->candidates[index];
      const bool withColumn = candidate.with == SequenceCandidate::With::Column;
      for (const model::ColumnId id : {candidate.from.column, candidate.to.column,
                                       withColumn ? candidate.other : model::kNone})
        if (id != model::kNone && std::ranges::find(inputs_, id) == inputs_.end())
          inputs_.push_back(id);
    }
  }
}

std::size_t SequenceObserver::measure(std::span<const Word> values) {
  std::size_t tailWords = 0;
  for (std::size_t i = 0; i < current_.size(); ++i) {
    Current& current = current_[i];
    // A negative length is a long one.
    current.length = values[point_->sequences[i].length];
    current.present = current.recorded && current.length <= wire::kMaxSequenceLength;
    if (current.present) tailWords += packedWords(point_->sequences[i], current.length);
  }
  return tailWords;
}

bool SequenceObserver::add(std::span<const Word> values) {
  if (current_.empty() || facts_.gaveUp()) return true;
  const std::size_t tailWords = measure(values);
  if (values.size() < point_->fixedColumns + tailWords) return false;

  facts_.contents.resize(current_.size());
  const std::uint64_t scannedBefore = facts_.scanned;
  for (std::size_t i = 0; i < current_.size(); ++i) {
    if (current_[i].present) {
      facts_.scanned += current_[i].length + kChargePerRow;
      ++facts_.contents[i].rows;
    } else if (current_[i].recorded) {
      ++facts_.contents[i].tooLong;
    }
  }
  if (facts_.gaveUp()) {
    facts_.giveUp();
    waiting_ = std::vector<Waiting>();
  } else if (facts_.scanned != scannedBefore) {
    enqueue(values.first(point_->fixedColumns), values.last(tailWords));
  }
  return true;
}

void SequenceObserver::enqueue(std::span<const Word> fixed, std::span<const Word> tail) {
  if (++rows_ == 2 * kMostWaiting) waiting_.resize(kMostWaiting);
  std::uint64_t hash = seed_;
  for (const model::ColumnId id : inputs_) hash = mixHash(hash, fixed[id]);
  for (const Word word : tail) hash = mixHash(hash, word);
  Waiting& waiting = waiting_[hash & (waiting_.size() - 1)];
  if (waiting.rows == 0 || waiting.hash != hash) {
    settle(waiting);
    waiting.hash = hash;
    waiting.words.assign(fixed.begin(), fixed.end());
    waiting.words.insert(waiting.words.end(), tail.begin(), tail.end());
  }
  ++waiting.rows;
}

void SequenceObserver::settle(Waiting& waiting) {
  const std::uint64_t rows = std::exchange(waiting.rows, 0);
  // The lengths disagree with the tail only if the program wrote to the row as it was copied.
  if (rows == 0 || point_->fixedColumns + measure(waiting.words) != waiting.words.size()) return;
  std::span<const Word> tail = std::span(waiting.words).subspan(point_->fixedColumns);
  for (std::size_t i = 0; i < current_.size(); ++i) {
    if (!current_[i].present) continue;
    const std::size_t words = packedWords(point_->sequences[i], current_[i].length);
    unpack(i, tail.first(words));
    tail = tail.subspan(words);
  }
  testCandidates(waiting.words, rows);
}

const SequenceFacts& SequenceObserver::facts() {
  for (Waiting& waiting : waiting_) settle(waiting);
  return facts_;
}

void SequenceObserver::unpack(std::size_t sequence, std::span<const Word> packed) {
  Current& current = current_[sequence];
  if (current.decoded && current.elements.size() == current.length &&
      std::ranges::equal(packed, current.packed))
    return;
  current.decoded = true;
  current.packed.assign(packed.begin(), packed.end());
  current.elements.resize(current.length);
  current.hasNan = false;
  const model::Sequence& description = point_->sequences[sequence];
  for (std::size_t k = 0; k < current.length; ++k) {
    const auto number =
        comparableNumber(description.element, elementWord(description, current.packed, k));
    current.hasNan = current.hasNan || !number;
    current.elements[k] = number.value_or(0);
  }
  noteContent(sequence);
}

void SequenceObserver::noteContent(std::size_t sequence) {
  const Current& current = current_[sequence];
  ContentFacts& content = facts_.contents[sequence];
  // Addresses change from run to run, so only their nullness may count as variety.
  const bool addresses = point_->sequences[sequence].element.isPointer();
  std::uint64_t hash = mixHash(1, current.length);
  for (const Int element : current.elements) {
    content.min = std::min(content.min, element);
    content.max = std::max(content.max, element);
    if (!content.elements.many) content.elements.add(element);
    hash = mixHash(hash, static_cast<Word>(addresses ? Int{element != 0} : element));
  }
  content.addHash(hash);
  content.wholes.add(current.elements);
  if (current.hasNan)
    content.merge({.min = kIntMin, .max = kIntMax, .elements{.many = true}, .wholes{.many = true}});
}

void SequenceObserver::testCandidates(std::span<const Word> values, std::uint64_t rows) {
  std::size_t which = 0;
  for (std::size_t i = 0; i < plan_->flags.size(); ++i)
    if (values[plan_->flags[i]] != 0) which |= std::size_t{1} << i;
  for (const model::ColumnId id : inputs_)
    numbers_[id] = comparableNumber(point_->columns[id].type, values[id]);
  std::vector<Outcomes>& outcomes = facts_.cases[which];
  outcomes.resize(plan_->candidates.size());
  Range range;
  bool anyDied = false;
  for (const std::uint16_t index : live_[which]) {
    const SequenceCandidate& candidate = plan_->candidates[index];
    if (range.of == nullptr || range.of->sequence != candidate.sequence ||
        range.of->from != candidate.from || range.of->to != candidate.to)
      range = rangeOf(candidate);
    const Outcomes result = test(candidate, range);
    outcomes[index].merge({result.seen, result.support * rows});
    anyDied |= outcomes[index].dead();
  }
  if (!anyDied) return;
  std::erase_if(live_[which], [&](std::uint16_t index) { return outcomes[index].dead(); });
  findInputs();
}

SequenceObserver::Range SequenceObserver::rangeOf(const SequenceCandidate& candidate) const {
  const Current& own = current_[candidate.sequence];
  if (!own.present) return {.of = &candidate, .verdict = Outcomes{}};
  const auto position = [&](const IndexBound& bound) -> Int {
    return (bound.column == model::kNone ? 0 : numbers_[bound.column].value_or(0)) + bound.offset;
  };
  const Int from = position(candidate.from);
  const Int to = position(candidate.to);
  if (from < to && (from < 0 || to > static_cast<Int>(own.length))) {
    // A trace has nothing there, but a program has memory that a check would read.
    return {.of = &candidate,
            .verdict = point_->imported && candidate.isSingle() ? Outcomes{} : kFalsified};
  }
  if (own.hasNan) return {.of = &candidate, .verdict = kFalsified};
  if (from >= to) return {.of = &candidate};
  Range range{
      .of = &candidate, .from = static_cast<std::size_t>(from), .to = static_cast<std::size_t>(to)};
  range.min = range.max = own.elements[range.from];
  for (std::size_t k = range.from + 1; k < range.to; ++k) {
    range.min = std::min(range.min, own.elements[k]);
    range.max = std::max(range.max, own.elements[k]);
  }
  return range;
}

Outcomes SequenceObserver::test(const SequenceCandidate& candidate, const Range& range) const {
  using With = SequenceCandidate::With;
  if (candidate.withSequence() && !current_[candidate.other].present) return {};
  if (range.verdict) return *range.verdict;
  if (range.from == range.to && candidate.with != With::Text) return {.seen = Outcomes::kMissing};

  Outcomes result = kFalsified;
  if (candidate.with == With::Constant)
    result = testValue(candidate, range, candidate.constant.value());
  else if (candidate.with != With::Column)
    result = testElements(candidate, range.from, range.to);
  else if (const std::optional<Int>& number = numbers_[candidate.other])
    result = testValue(candidate, range, *number);
  const bool seeksMember = candidate.with == With::Column && !candidate.isSingle();
  if (!seeksMember || (result.seen & Outcomes::kEqual) == 0) result.seen |= Outcomes::kMissing;
  return result;
}

Outcomes SequenceObserver::testValue(const SequenceCandidate& candidate, const Range& range,
                                     Int value) const {
  unsigned seen = outcomeOf(range.min, value) | outcomeOf(range.max, value);
  if (seen == (Outcomes::kLess | Outcomes::kGreater)) {
    const auto elements =
        std::span(current_[candidate.sequence].elements).first(range.to).subspan(range.from);
    if (std::ranges::find(elements, value) != elements.end()) seen |= Outcomes::kEqual;
  }
  return {seen, 1};
}

Outcomes SequenceObserver::testElements(const SequenceCandidate& candidate, std::size_t from,
                                        std::size_t to) const {
  using With = SequenceCandidate::With;
  const std::span<const Int> a = current_[candidate.sequence].elements;
  const auto each = [&](auto partner) { return compareEach(a, from, to, partner); };
  if (candidate.with == With::Successor)
    return compareEach(a, from, to - 1, [&](std::size_t k) { return a[k + 1]; });

  const std::span<const Int> b = current_[candidate.other].elements;
  if (candidate.with == With::Text) return compareTexts(a, b);
  if (current_[candidate.other].hasNan || to > b.size()) return kFalsified;
  if (candidate.with == With::Same) return each([&](std::size_t k) { return b[k]; });
  if (candidate.with == With::End)
    return each([&](std::size_t k) { return b[k + b.size() - a.size()]; });
  const std::size_t last = (candidate.with == With::ReversedHead ? a.size() : b.size()) - 1;
  return each([&](std::size_t k) { return b[last - k]; });
}

} // namespace tacit::summary
