// Folds a batch of rows. Vector tests pick out the few rows that may be news, and only those go
// through `Facts::note`, so the result is the same as if all of them had.
#pragma once

#include "summary/kernels.h"
#include "summary/screen_plan.h"

#include <vector>

namespace tacit::summary {

/// Holds the room for the work, which all the groups of one thread share.
class Screen {
public:
  /// Notes the first `count` of `kBatchRows` rows, after which come `kTransposeSlack` words.
  /// `plan` is that of `facts` or an outdated one, and is kept up to date.
  void noteBatch(Facts& facts, ScreenPlan& plan, const Word* rows, std::size_t count);
  void noteRow(Facts& facts, const Word* row);

private:
  class Batch;

  Kernels kernels_ = chooseKernels();
  std::vector<BatchColumn> columns_;
  std::vector<Int> numbers_;
};

} // namespace tacit::summary
