// Gathers the rows of one group into batches and folds them.
#pragma once

#include "summary/point_summary.h"
#include "summary/screen.h"
#include "summary/shortcuts.h"

#include <cstring>
#include <memory>

namespace tacit::summary {

/// What the groups that one thread folds have in common.
struct Workshop {
  bool batched = true;
  std::size_t maxGroups = kMaxGroups;
  Screen screen;
  /// The room that all their batches take.
  std::size_t batchWords = 0;
  /// Set whenever group folders are replaced, so that pointers to them can be dropped.
  bool regrouped = false;
};

class GroupFolder : private Intake {
public:
  /// `group` may have rows already. `owner`, whose polynomials get the rows too, and `workshop`
  /// outlive the folder.
  GroupFolder(PointSummary& owner, Group group, std::vector<model::ColumnId> columns,
              Workshop& workshop);

  const Group& group() const { return group_; }
  std::size_t width() const { return width_; }

  /// Copies `width()` words. The copy can be changed until the next call.
  Word* append(const Word* values) {
    if (room == 0) makeRoom();
    Word* row = claimRow();
    std::memcpy(row, values, width_ * sizeof(Word));
    return row;
  }

  /// For a shortcut, which adds rows by itself while there is room.
  Intake& intake() { return *this; }
  static GroupFolder& owning(Intake& intake) { return static_cast<GroupFolder&>(intake); }
  /// May fold the rows that wait.
  void makeRoom();

  /// Takes the tail of a row's values. Says whether it was well formed.
  bool addTail(const SequencePlan& plan, std::span<const Word> values);
  bool hasSeenTail() const { return sequences_ != nullptr; }
  /// What `addTail` has made to take the tails, if further ones matter.
  SequenceObserver* tailObserver() const {
    return sequences_ && !sequences_->isIdle() ? sequences_.get() : nullptr;
  }

  /// For a group that is cut, which chooses no samples itself.
  void offerSample(std::span<const Int> row, const SampleKey& key) {
    facts().offerSample(row, key);
  }

  /// Folds the rows that wait, and frees their room.
  void release();
  Group finish() &&;

private:
  Facts& facts();
  void resizeBatch(std::size_t rows);
  void fold();

  std::uint32_t width_;
  /// It starts at one row and doubles, since most groups are seldom seen.
  std::uint32_t capacity_ = 0;
  /// `rows_` is its first aligned word.
  std::vector<Word> batch_;
  Word* rows_ = nullptr;
  PointSummary* owner_;
  Workshop* workshop_;
  std::vector<model::ColumnId> columns_;
  Group group_;
  bool hasCandidates_ = false;
  ScreenState screening_;
  std::unique_ptr<SequenceObserver> sequences_;
};

} // namespace tacit::summary
