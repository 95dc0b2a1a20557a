// Folds one long run, with its points spread over threads if there are any to spare.
#pragma once

#include "summary/accumulator.h"

namespace tacit::summary {

class Spreader {
public:
  explicit Spreader(const FolderOptions& options);
  ~Spreader();

  void bind(const Binding& binding);
  void addRows(std::span<const Word> rows);
  void finishInto(Recording& recording) &&;

private:
  class Lane;

  Accumulator own_;
  std::vector<Word> ownShare_;
  std::vector<std::unique_ptr<Lane>> lanes_;
  std::uint64_t lostRows_ = 0;
};

} // namespace tacit::summary
