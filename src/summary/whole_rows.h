// Reads the rows of a coarsened point to their ends, which is where their samples' keys come from.
#pragma once

#include "model/point.h"
#include "summary/facts.h"

#include <vector>

namespace tacit::summary {

class WholeRows {
public:
  /// False if `key` names no path of the point, or `values` are too few for it.
  bool read(const model::Point& point, std::span<const Word> key, std::span<const Word> values);

  /// Of the row last read.
  std::span<const Int> numbers() const { return numbers_; }
  const SampleKey& sampleKey() const { return sampleKey_; }

private:
  struct KnownPath {
    std::vector<Word> key;
    std::vector<model::ColumnId> columns;
  };

  /// The latest for each hash, since there may be no end of paths.
  std::vector<KnownPath> paths_;
  std::vector<Int> numbers_;
  SampleKey sampleKey_;
};

} // namespace tacit::summary
