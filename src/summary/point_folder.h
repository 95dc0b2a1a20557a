// Checks the rows of one point and sorts them into groups.
#pragma once

#include "summary/group_folder.h"

#include <map>
#include <memory>

namespace tacit::summary {

class PointFolder {
public:
  PointFolder(model::PointPtr point, Workshop& workshop);

  /// `row` is all that follows the header. Says whether it was well formed.
  bool addFinished(std::span<const Word> row) {
    if (keyWords_ != 1 || row.empty()) return addSlowly(row);
    const Word key = row[0] & firstWordMask_;
    const Slot* slot = &slots_[firstSlotOf(key)];
    while (slot->digest != key && slot->group != nullptr) ++slot;
    return slot->group != nullptr ? addTo(*slot->group, row.subspan(1)) : addSlowly(row);
  }
  bool addUnfinished(std::span<const Word> row);

  /// Folds the rows that wait, and frees their room.
  void release();
  PointSummary finish() &&;

private:
  /// A key of one word is its own digest.
  struct Slot {
    Word digest = 0;
    GroupFolder* group = nullptr;
  };

  std::size_t firstSlotOf(Word digest) const { return (digest * 0x9e3779b97f4a7c15ULL) >> shift_; }

  bool addTo(GroupFolder& group, std::span<const Word> values) {
    if (values.size() != group.width() || sequences_) [[unlikely]]
      if (!addExtraWords(group, values)) return false;
    const Word* copy = group.append(values.data());
    summary_.polynomials.add({copy, group.width()}, false);
    return true;
  }

  bool addExtraWords(GroupFolder& group, std::span<const Word> values);
  bool addSlowly(std::span<const Word> row);
  bool addToNewGroup(std::span<const Word> values);
  void rebuildIndex();
  void index(GroupFolder& group);
  void finishGroups();
  void coarsen();

  std::uint32_t keyWords_;
  unsigned shift_ = 0;
  Word firstWordMask_ = ~Word{0};
  /// Open addressing with no wrapping round: the last slot is always empty.
  std::vector<Slot> slots_;
  std::unique_ptr<const SequencePlan> sequences_;
  /// Its groups are with their folders until the end.
  PointSummary summary_;
  Workshop* workshop_;
  std::vector<std::unique_ptr<GroupFolder>> finished_;
  std::map<std::vector<Word>, std::unique_ptr<GroupFolder>> unfinished_;
  /// Of the current row.
  std::vector<Word> key_;
};

} // namespace tacit::summary
