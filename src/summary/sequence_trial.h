// Tests candidates on one row after another. A candidate is a range of positions and a comparison,
// and many share each. Both come out as sets of positions, so a candidate takes only their
// intersection.
#pragma once

#include "summary/sequence_reading.h"

#include <vector>

namespace tacit::summary {

/// What candidates can see of a row.
struct SequenceRow {
  std::span<const Word> fixed;
  std::span<const SequenceReading> readings;
  /// For each sequence. If not, its reading is of an earlier row.
  std::span<const std::uint8_t> present;
};

class SequenceTrial {
public:
  /// Of the plan's candidates at `indices`. `point` and `plan` outlive the trial.
  SequenceTrial(const model::Point& point, const SequencePlan& plan,
                std::span<const std::uint16_t> indices);

  void add(const SequenceRow& row);
  /// Merges the outcomes since the last call into those of the plan's candidates. Gives the
  /// indices of its own that are still alive.
  std::vector<std::uint16_t> report(std::span<Outcomes> outcomes);
  std::size_t size() const { return entries_.size(); }

private:
  /// Where elements were less than, equal to and greater than their partners, or had none.
  struct alignas(16) Orders {
    Positions less = 0;
    Positions equal = 0;
    Positions greater = 0;
    Positions falsified = 0;
  };

  struct Comparison {
    Orders orders;
    const SequenceCandidate* of = nullptr;
    /// What `orders` came from: the version of the sequence, and of its partner or that's value.
    std::uint64_t version = 0;
    Word partner = 0;
  };

  /// A position: `indices_[index].value + offset`.
  struct End {
    std::uint32_t index = 0;
    std::int32_t offset = 0;
  };

  struct Range {
    End from;
    End to;
    std::uint32_t sequence = 0;
    bool isWhole = false;
    /// A trace has nothing beyond the end, but a program has memory that a check would read.
    bool ignoresOverrun = false;
    /// On the current row: 1 or 0 for whether it can be tried, and whether it falsifies.
    std::uint8_t isTried = 0;
    std::uint8_t falsifies = 0;
    Positions positions = 0;
  };

  /// A range as some candidates use it: on the same rows, and at the same positions.
  struct Use {
    std::uint32_t range = 0;
    /// The sequence that they compare with, or their own.
    std::uint32_t other = 0;
    /// How far each position's partner is ahead of it within the range.
    std::uint8_t lead = 0;
    /// 1 for whole texts, which have an order even if they are empty.
    std::uint8_t least = 0;
    bool isFalsified = false;
    /// Since the last report.
    std::uint64_t tries = 0;
    std::uint64_t emptyTries = 0;
    /// On the current row.
    Positions positions = 0;
  };

  struct Index {
    model::ColumnId column = model::kNone;
    bool isSigned = false;
    /// On the current row, held far enough from overflow.
    std::int64_t value = 0;
  };

  struct Entry {
    Orders orders;
    std::uint32_t comparison = 0;
    std::uint32_t use = 0;
    std::uint16_t index = 0;
    /// Whether it looks for an equal element, and has found one on every row.
    bool seeks = false;
  };

  End endAt(const IndexBound& bound);
  void update(Comparison& comparison, const SequenceRow& row) const;
  Orders compareWithValue(const SequenceReading& own, Int value) const;
  Orders compareAligned(const SequenceReading& own, const SequenceReading& other, std::size_t shift,
                        std::size_t length) const;
  Orders compareWithSequence(SequenceCandidate::With with, const SequenceReading& own,
                             const SequenceReading& other) const;
  void locate(Range& range, const SequenceRow& row) const;

  const model::Point* point_;
  const Kernels* kernels_;
  std::vector<Comparison> comparisons_;
  std::vector<Range> ranges_;
  std::vector<Use> uses_;
  std::vector<Entry> entries_;
  /// The entries that seek.
  std::vector<std::uint32_t> seekers_;
  /// The first stands for no column, and is zero.
  std::vector<Index> indices_ = {Index{}};
};

} // namespace tacit::summary
