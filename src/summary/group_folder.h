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
  /// Set whenever group folders are replaced, so that pointers to them can be dropped.
  bool regrouped = false;
};

class GroupFolder {
public:
  /// `appendQuickly` copies in steps of this many words.
  static constexpr std::size_t kStride = 8;

  /// `group` may have rows already. `owner`, whose polynomials get the rows too, and `workshop`
  /// outlive the folder.
  GroupFolder(PointSummary& owner, Group group, std::vector<model::ColumnId> columns,
              Workshop& workshop);

  const Group& group() const { return group_; }
  std::size_t width() const { return width_; }

  /// Copies `width()` words. The copy can be changed until the next call.
  Word* append(const Word* values) {
    Word* row = claimRow();
    std::memcpy(row, values, width_ * sizeof(Word));
    return row;
  }

  /// The same, where `kStride` more words can be read after the values. Most rows then need no
  /// branch on their width.
  void appendQuickly(const Word* values) {
    const std::size_t width = width_;
    Word* row = claimRow();
    // The batches of all groups together are too large for the nearest cache.
    __builtin_prefetch(next_ + kStride, 1);
    std::size_t copied = 0;
    do {
      std::memcpy(row + copied, values + copied, kStride * sizeof(Word));
      copied += kStride;
    } while (copied < width);
  }

  /// Takes the tail of a row's values. Says whether it was well formed.
  bool addTail(const SequencePlan& plan, std::span<const Word> values);

  /// Folds the rows that wait, and frees their room.
  void release();
  Group finish() &&;

private:
  Word* claimRow() {
    if (room_ == 0) [[unlikely]]
      makeRoom();
    Word* row = next_;
    next_ += width_;
    --room_;
    return row;
  }

  void makeRoom();
  void resizeBatch(std::size_t rows);
  void fold();

  Word* next_ = nullptr;
  std::uint32_t room_ = 0;
  std::uint32_t width_;
  /// It starts at one row and doubles, since most groups are seldom seen.
  std::uint32_t capacity_ = 0;
  std::vector<Word> batch_;
  PointSummary* owner_;
  Workshop* workshop_;
  std::vector<model::ColumnId> columns_;
  Group group_;
  ScreenPlan plan_;
  std::unique_ptr<SequenceObserver> sequences_;
};

} // namespace tacit::summary
