#include "summary/group_folder.h"

#include "summary/candidates.h"

#include <utility>

namespace tacit::summary {

GroupFolder::GroupFolder(PointSummary& owner, Group group, std::vector<model::ColumnId> columns,
                         Workshop& workshop)
    : Intake{.stride = static_cast<std::uint32_t>(strideOf(columns.size()))},
      width_(static_cast<std::uint32_t>(columns.size())), owner_(&owner), workshop_(&workshop),
      columns_(std::move(columns)), group_(std::move(group)) {}

bool GroupFolder::addTail(const SequencePlan& plan, std::span<const Word> values) {
  if (!sequences_)
    sequences_ = std::make_unique<SequenceObserver>(*owner_->point, plan, group_.key);
  return sequences_->add(values);
}

void GroupFolder::makeRoom() {
  if (capacity_ == (workshop_->batched ? kBatchRows : 1))
    fold();
  else
    resizeBatch(capacity_ == 0 ? 1 : 2 * std::size_t{capacity_});
}

void GroupFolder::resizeBatch(std::size_t rows) {
  const std::size_t count = capacity_ - room;
  std::vector<Word> batch(rows == 0 ? 0 : (rows * stride) + kCopySlack + kStrideUnit);
  const std::size_t misalignment = reinterpret_cast<std::uintptr_t>(batch.data()) / sizeof(Word);
  Word* first = batch.data() + ((0 - misalignment) % kStrideUnit);
  next = std::copy_n(rows_, count * stride, first);
  rows_ = first;
  workshop_->batchWords += batch.size() - batch_.size();
  batch_ = std::move(batch);
  capacity_ = static_cast<std::uint32_t>(rows);
  room = static_cast<std::uint32_t>(rows - count);
}

Facts& GroupFolder::facts() {
  Facts& facts = group_.facts;
  if (std::exchange(hasCandidates_, true)) return facts;
  if (facts.count == 0) {
    const bool isCut = facts.isCut;
    facts = candidateFacts(*owner_->point, group_, columns_);
    facts.isCut = isCut;
  }
  for (std::uint32_t column = 0; column < width_; ++column)
    if (facts.types[column].isFloat()) screening_.floats.push_back(column);
  return facts;
}

void GroupFolder::fold() {
  constexpr std::size_t kFewestToScreen = 16;
  const std::size_t count = capacity_ - room;
  if (count == 0) return;
  Facts& facts = this->facts();
  const std::size_t rank = facts.hull.rank();
  if (count >= kFewestToScreen) {
    if (capacity_ < kBatchRows) resizeBatch(kBatchRows);
    workshop_->screen.noteBatch(facts, screening_, rows_, count);
  } else {
    for (std::size_t row = 0; row < count; ++row)
      workshop_->screen.noteRow(facts, rows_ + (row * stride));
  }
  facts.count += count;
  owner_->polynomials.addBatch(rows_, stride, count, group_.unfinished, facts.hull.rank() == rank);
  room = capacity_;
  next = rows_;
}

void GroupFolder::release() {
  fold();
  resizeBatch(0);
}

Group GroupFolder::finish() && {
  release();
  workshop_->screen.settle(group_.facts, screening_);
  if (sequences_) group_.sequences.merge(sequences_->facts());
  return std::move(group_);
}

} // namespace tacit::summary
