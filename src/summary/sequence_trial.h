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

  /// Its entries follow those of the range before.
  struct Range {
    const SequenceCandidate* of = nullptr;
    std::uint32_t endEntry = 0;
    /// The end of its entries that have found an equal element on every row. They come first.
    std::uint32_t endSeekers = 0;
    std::uint64_t support = 0;
    /// What each of its candidates has seen.
    unsigned seen = 0;
    bool isTried = false;
  };

  struct Entry {
    Orders orders;
    std::uint32_t comparison = 0;
    std::uint16_t index = 0;
  };

  void update(Comparison& comparison, const SequenceRow& row) const;
  Orders compareWithValue(const SequenceReading& own, Int value) const;
  Orders compareAligned(const SequenceReading& own, const SequenceReading& other, std::size_t shift,
                        std::size_t length) const;
  Orders compareWithSequence(SequenceCandidate::With with, const SequenceReading& own,
                             const SequenceReading& other) const;
  Positions positionsOf(Range& range, const SequenceRow& row) const;

  const model::Point* point_;
  const Kernels* kernels_;
  std::vector<Comparison> comparisons_;
  std::vector<Range> ranges_;
  std::vector<Entry> entries_;
};

} // namespace tacit::summary
