// Gathers the rows of one group into batches and folds them.
#pragma once

#include "summary/point_summary.h"
#include "summary/screen.h"
#include "summary/sequence_observer.h"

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
};

class GroupFolder {
public:
  /// `group` may have rows already. `point` and `workshop` outlive the folder.
  GroupFolder(const model::Point& point, Group group, std::vector<model::ColumnId> columns,
              Workshop& workshop);

  const Group& group() const { return group_; }
  std::size_t width() const { return width_; }

  /// Copies `width()` words. The copy can be read and changed until the next call.
  Word* append(const Word* values) {
    if (room_ == 0) makeRoom();
    Word* row = next_;
    next_ += width_;
    --room_;
    // The batches of all groups together are too large for the nearer caches.
    for (std::size_t ahead = 0; ahead < kPrefetchWords; ahead += 8)
      __builtin_prefetch(next_ + ahead, 1);
    std::memcpy(row, values, width_ * sizeof(Word));
    return row;
  }

  /// Takes the tail of a row's values. Says whether it was well formed.
  bool addTail(const SequencePlan& plan, std::span<const Word> values);

  /// Folds the rows that wait, and frees their room.
  void release();
  Group finish() &&;

private:
  static constexpr std::size_t kPrefetchWords = 32;

  void makeRoom();
  void resizeBatch(std::size_t rows);
  void fold();

  Word* next_ = nullptr;
  std::uint32_t room_ = 0;
  std::uint32_t width_;
  /// It starts at one row and doubles, since most groups are seldom seen.
  std::uint32_t capacity_ = 0;
  std::vector<Word> batch_;
  const model::Point* point_;
  Workshop* workshop_;
  std::vector<model::ColumnId> columns_;
  Group group_;
  ScreenPlan plan_;
  std::unique_ptr<SequenceObserver> sequences_;
};

} // namespace tacit::summary
