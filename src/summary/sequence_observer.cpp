#include "summary/sequence_observer.h"

#include "model/path.h"

#include <bit>
#include <utility>

namespace tacit::summary {
namespace {

/// Going through the candidates is charged as this many elements more.
constexpr std::size_t kChargePerRow = 96;

} // namespace

SequenceObserver::SequenceObserver(const model::Point& point, const SequencePlan& plan,
                                   std::span<const Word> key)
    : point_(&point), plan_(&plan), readings_(point.sequences.begin(), point.sequences.end()),
      present_(point.sequences.size()) {
  const auto has = [&](model::ColumnId id) {
    return id == model::kNone || !model::isAbsent(point.columns[id], key);
  };
  for (std::uint32_t i = 0; i < point.sequences.size(); ++i) {
    const model::Sequence& sequence = point.sequences[i];
    if (!has(sequence.length) ||
        (sequence.absentBit != model::kNone && model::keyBit(key, sequence.absentBit)))
      continue;
    recorded_.push_back({.sequence = i, .lengthColumn = sequence.length});
    present_[i] = 1;
  }
  for (std::size_t i = 0; i < plan.candidates.size(); ++i) {
    const SequenceCandidate& candidate = plan.candidates[i];
    if (present_[candidate.sequence] != 0 && has(candidate.from.column) &&
        has(candidate.to.column) && (!candidate.withSequence() || present_[candidate.other] != 0) &&
        (candidate.with != SequenceCandidate::With::Column || has(candidate.other)))
      possible_.push_back(static_cast<std::uint16_t>(i));
  }
}

bool SequenceObserver::addContents(std::span<const Word> values) {
  if (facts_.gaveUp()) return true;
  std::size_t tailWords = 0;
  std::size_t charge = 0;
  for (auto& [sequence, lengthColumn, length] : recorded_) {
    length = values[lengthColumn];
    present_[sequence] = length <= wire::kMaxSequenceLength ? 1 : 0;
    if (present_[sequence] == 0) continue;
    tailWords += readings_[sequence].wordsFor(length);
    charge += length + kChargePerRow;
  }
  if (values.size() < point_->fixedColumns + tailWords) return false;

  facts_.scanned += charge;
  if (facts_.gaveUp()) {
    facts_.giveUp();
    cases_ = {};
    return true;
  }
  if (facts_.contents.empty()) facts_.contents.resize(readings_.size());
  const Word* tail = values.last(tailWords).data();
  for (const auto& [sequence, lengthColumn, length] : recorded_) {
    ContentFacts& content = facts_.contents[sequence];
    if (present_[sequence] == 0) {
      ++content.tooLong;
      continue;
    }
    ++content.rows;
    readings_[sequence].read(tail, length, content);
    tail += readings_[sequence].wordsFor(length);
  }
  testCandidates(values);
  return true;
}

void SequenceObserver::testCandidates(std::span<const Word> values) {
  std::size_t which = 0;
  for (std::size_t i = 0; i < plan_->flags.size(); ++i)
    if (values[plan_->flags[i]] != 0) which |= std::size_t{1} << i;
  auto& [trial, rows] = cases_[which];
  if (!trial) {
    trial.emplace(*point_, *plan_, possible_);
    facts_.cases[which].resize(plan_->candidates.size());
  }
  trial->add({values, readings_, present_});
  // Most candidates that die do so early.
  constexpr std::uint64_t kFirstReview = 32;
  ++rows;
  if (rows < kFirstReview || !std::has_single_bit(rows)) return;
  const std::vector<std::uint16_t> alive = trial->report(facts_.cases[which]);
  if (alive.size() != trial->size()) trial.emplace(*point_, *plan_, alive);
}

const SequenceFacts& SequenceObserver::facts() {
  if (const std::uint64_t rows = std::exchange(longRows_, 0); rows != 0 && !facts_.gaveUp()) {
    facts_.contents.resize(readings_.size());
    for (const Recorded& recorded : recorded_) facts_.contents[recorded.sequence].tooLong += rows;
  }
  for (std::size_t which = 0; which < cases_.size(); ++which)
    if (cases_[which].trial) cases_[which].trial->report(facts_.cases[which]);
  return facts_;
}

} // namespace tacit::summary
