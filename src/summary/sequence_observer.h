#pragma once

#include "summary/sequence_trial.h"

#include <optional>

namespace tacit::summary {

/// Folds the tails of one group's rows into facts. A falsified candidate soon costs nothing more.
class SequenceObserver {
public:
  /// `point` and `plan` outlive the observer. Only the absence flags of `key` are read.
  SequenceObserver(const model::Point& point, const SequencePlan& plan, std::span<const Word> key);

  /// `values` is all of a finished row after its key. The tail is found from the end, so the path
  /// need not be known. Says whether the row was long enough for it.
  bool add(std::span<const Word> values) {
    for (const Recorded& recorded : recorded_)
      if (values[recorded.lengthColumn] <= wire::kMaxSequenceLength) return addContents(values);
    ++longRows_;
    return true;
  }
  /// Whether no further row can change the facts.
  bool isIdle() const { return recorded_.empty() || facts_.gaveUp(); }

  const SequenceFacts& facts();

private:
  /// A sequence that the group's key does not flag as absent.
  struct Recorded {
    std::uint32_t sequence = 0;
    model::ColumnId lengthColumn = 0;
    /// On the current row. A negative length is a long one.
    std::size_t length = 0;
  };

  /// The rows on which the plan's flags have one set of values.
  struct Case {
    std::optional<SequenceTrial> trial;
    std::uint64_t rows = 0;
  };

  bool addContents(std::span<const Word> values);
  void testCandidates(std::span<const Word> values);

  const model::Point* point_;
  const SequencePlan* plan_;
  std::vector<Recorded> recorded_;
  /// The rows on which all were too long, and that `facts_` does not count yet.
  std::uint64_t longRows_ = 0;
  std::vector<SequenceReading> readings_;
  std::vector<std::uint8_t> present_;
  /// The candidates whose columns are present.
  std::vector<std::uint16_t> possible_;
  std::array<Case, std::size_t{1} << kMaxSequenceFlags> cases_;
  SequenceFacts facts_;
};

} // namespace tacit::summary
