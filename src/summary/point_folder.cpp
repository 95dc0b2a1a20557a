#include "summary/point_folder.h"

#include "summary/candidates.h"

#include <algorithm>
#include <bit>

namespace tacit::summary {
namespace {

/// Keeps the flags of the entry columns, and flags the exit columns as absent.
std::vector<Word> unfinishedKey(const model::Point& point, std::span<const Word> recorded) {
  std::vector<Word> key(point.keyWords);
  const auto put = [&](std::uint32_t bit, bool value) {
    const Word mask = Word{1} << (bit % 64);
    key[bit / 64] = value ? key[bit / 64] | mask : key[bit / 64] & ~mask;
  };
  // Backwards, so that an entry column has the last word on a flag that it shares.
  for (std::uint32_t i = point.fixedColumns; i-- > 0;) {
    const model::Column& column = point.columns[i];
    if (column.absentBit != model::kNone)
      put(column.absentBit,
          column.time != model::Column::Time::Entry || model::keyBit(recorded, column.absentBit));
  }
  return key;
}

} // namespace

PointFolder::PointFolder(model::PointPtr point, Workshop& workshop)
    : keyWords_(point->keyWords), workshop_(&workshop), key_(point->keyWords) {
  if (!point->sequences.empty()) sequences_ = std::make_unique<SequencePlan>(*point);
  summary_.polynomials = PolynomialFacts(*point);
  summary_.point = std::move(point);
  rebuildIndex();
}

GroupFolder* PointFolder::findGroup() {
  if (summary_.keptBits != model::kWholeKey) {
    wholeKey_ = key_;
    cutKey(key_, summary_.keptBits);
  }
  const Word digest = digestOf(key_);
  // A key of one word is its own digest.
  for (const Slot* slot = &slots_[firstSlotOf(digest)]; slot->group != nullptr; ++slot)
    if (slot->digest == digest && (keyWords_ == 1 || slot->group->group().key == key_))
      return slot->group;
  return nullptr;
}

GroupFolder* PointFolder::directGroupFor(Word key) {
  if (keyWords_ != 1) return nullptr;
  key_[0] = key;
  GroupFolder* group = findGroup();
  return group == nullptr || group->group().facts.isCut ? nullptr : group;
}

bool PointFolder::addTo(GroupFolder& group, std::span<const Word> values) {
  const bool isCut = group.group().facts.isCut;
  if (isCut && !wholeRows_.read(*summary_.point, wholeKey_, values)) return false;
  const std::size_t width = isCut ? wholeRows_.numbers().size() : group.width();
  if (values.size() < width || (values.size() > width && !sequences_)) return false;
  if (sequences_ && !group.addTail(*sequences_, values)) return false;
  if (isCut) group.offerSample(wholeRows_.numbers(), wholeRows_.sampleKey());
  group.append(values.data());
  return true;
}

bool PointFolder::addFinished(std::span<const Word> row) {
  if (row.size() < keyWords_) return false;
  key_[0] = row[0];
  for (std::size_t i = 1; i < keyWords_; ++i) key_[i] = row[i];
  GroupFolder* group = findGroup();
  return group ? addTo(*group, row.subspan(keyWords_)) : addToNewGroup(row.subspan(keyWords_));
}

bool PointFolder::addToNewGroup(std::span<const Word> values) {
  const model::Point& point = *summary_.point;
  std::optional<model::Path> path = model::followKey(point, key_, summary_.keptBits);
  if (!path) return false;
  auto folder = std::make_unique<GroupFolder>(
      summary_, Group{.key = key_, .facts = {.isCut = !path->complete}}, std::move(path->columns),
      *workshop_);
  if (!addTo(*folder, values)) return false;
  finished_.push_back(std::move(folder));
  const bool hasPathBits = std::min(summary_.keptBits, keyWords_ * 64) > point.flagBits;
  if (finished_.size() > workshop_->maxGroups && hasPathBits)
    coarsen();
  else if (std::has_single_bit(finished_.size()))
    rebuildIndex();
  else
    index(*finished_.back());
  return true;
}

bool PointFolder::addUnfinished(std::span<const Word> row) {
  const model::Point& point = *summary_.point;
  if (row.size() < std::size_t{keyWords_} + point.fixedColumns) return false;
  const std::vector<Word> key = unfinishedKey(point, row);
  std::unique_ptr<GroupFolder>& folder = unfinished_[key];
  if (!folder) {
    const Group group{.key = key, .unfinished = true};
    folder = std::make_unique<GroupFolder>(
        summary_, group, columnsOf(point, group, summary_.keptBits).value(), *workshop_);
  }
  Word* values = folder->append(row.data() + keyWords_);
  for (std::uint32_t i = 0; i < point.fixedColumns; ++i)
    if (point.columns[i].time != model::Column::Time::Entry || isAbsent(point.columns[i], key))
      values[i] = 0;
  return true;
}

void PointFolder::rebuildIndex() {
  // Mostly empty, since a second probe is a mispredicted branch.
  const auto bits = static_cast<unsigned>(std::bit_width(finished_.size())) + 2;
  shift_ = 64 - bits;
  slots_.assign((std::size_t{1} << bits) + 1, {});
  for (const std::unique_ptr<GroupFolder>& group : finished_) index(*group);
}

void PointFolder::index(GroupFolder& group) {
  const Word digest = digestOf(group.group().key);
  std::size_t slot = firstSlotOf(digest);
  while (slots_[slot].group != nullptr) ++slot;
  slots_[slot] = {digest, &group};
  if (slot + 1 == slots_.size()) slots_.emplace_back();
}

void PointFolder::finishGroups() {
  for (std::unique_ptr<GroupFolder>& folder : finished_) {
    summary_.groups.push_back(std::move(*folder).finish());
    folder.reset();
  }
  finished_.clear();
  std::ranges::sort(summary_.groups, comesBefore);
}

void PointFolder::coarsen() {
  finishGroups();
  summary_.limitGroups(workshop_->maxGroups);
  workshop_->regrouped = true;
  const model::Point& point = *summary_.point;
  for (Group& group : summary_.groups) {
    std::vector<model::ColumnId> columns = columnsOf(point, group, summary_.keptBits).value();
    finished_.push_back(
        std::make_unique<GroupFolder>(summary_, std::move(group), std::move(columns), *workshop_));
  }
  summary_.groups.clear();
  rebuildIndex();
}

void PointFolder::release() {
  for (const std::unique_ptr<GroupFolder>& folder : finished_) folder->release();
  for (const auto& [key, folder] : unfinished_) folder->release();
}

PointSummary PointFolder::finish() && {
  summary_.groups.reserve(finished_.size() + unfinished_.size());
  for (auto& [key, folder] : unfinished_) summary_.groups.push_back(std::move(*folder).finish());
  finishGroups();
  return std::move(summary_);
}

} // namespace tacit::summary
