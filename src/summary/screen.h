// Folds a batch of rows. Vector tests pick out the few rows that may be news, and only those go
// through `Facts::note`, so the result is the same as if all of them had.
#pragma once

#include "summary/sample_screen.h"
#include "summary/watch.h"

#include <memory>
#include <vector>

namespace tacit::summary {

/// What a group keeps from one batch to the next.
struct ScreenState {
  /// The positions of the columns that are floats.
  std::vector<std::uint32_t> floats;
  /// That of the group's facts, or an outdated one.
  ScreenPlan plan;
  Watch watch;
  /// For the rows that `watch` admits.
  RowHasher hasher;
  /// Null until the first batch.
  std::unique_ptr<SampleIndex> samples;
};

/// Holds the room for the work, which all the groups of one thread share.
class Screen {
public:
  /// Takes in the first `count` of `kBatchRows` rows, which are `strideOf` their width apart.
  /// The facts may lag behind until `settle`.
  void noteBatch(Facts& facts, ScreenState& state, const Word* rows, std::size_t count);
  void settle(Facts& facts, ScreenState& state);
  void noteRow(Facts& facts, const Word* row);

private:
  class Batch;

  const Kernels* kernels_ = &chosenKernels();
  /// Zeros, and then those of the batch.
  std::vector<BatchColumn> columns_;
  std::vector<Int> numbers_;
};

} // namespace tacit::summary
