// Checks the rows of one point and sorts them into groups.
#pragma once

#include "summary/group_folder.h"
#include "summary/whole_rows.h"

#include <map>
#include <memory>

namespace tacit::summary {

class PointFolder {
public:
  PointFolder(model::PointPtr point, Workshop& workshop);

  /// `row` is all that follows the header. Says whether it was well formed.
  bool addFinished(std::span<const Word> row);
  bool addUnfinished(std::span<const Word> row);

  /// Where the values of a finished row can go directly, if its key is the one word `key`. Null if
  /// rows need more than that.
  GroupFolder* directGroupFor(Word key);
  /// Whether a row may go on beyond its group's columns.
  bool hasTails() const { return sequences_ != nullptr; }

  /// Folds the rows that wait, and frees their room.
  void release();
  PointSummary finish() &&;

private:
  struct Slot {
    Word digest = 0;
    GroupFolder* group = nullptr;
  };

  std::size_t firstSlotOf(Word digest) const { return (digest * 0x9e3779b97f4a7c15ULL) >> shift_; }

  /// Of `key_`, which it cuts to the bits that are kept. `wholeKey_` is then what it was.
  GroupFolder* findGroup();
  bool addTo(GroupFolder& group, std::span<const Word> values);
  bool addToNewGroup(std::span<const Word> values);
  void rebuildIndex();
  void index(GroupFolder& group);
  void finishGroups();
  void coarsen();

  std::uint32_t keyWords_;
  unsigned shift_ = 0;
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
  std::vector<Word> wholeKey_;
  WholeRows wholeRows_;
};

} // namespace tacit::summary
