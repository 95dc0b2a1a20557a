#pragma once

#include "summary/folder.h"

#include <bit>
#include <string>
#include <vector>

namespace tacit::infer {

/// Folds rows for a loop of which only the head is seen.
class LoopRows {
public:
  using Numbers = std::vector<std::int64_t>;

  /// Every variable takes part in polynomials.
  explicit LoopRows(const std::vector<std::string>& variables, const model::Type& type = {}) {
    for (const std::string& name : variables) {
      point.polynomialColumns.push_back(point.fixedColumns++);
      point.columns.push_back({.meaning = model::name(name), .type = type});
    }
  }

  void add(Numbers values, const std::vector<Numbers>& sequences = {}) {
    for (const Numbers& elements : sequences)
      if (elements.size() <= wire::kMaxSequenceLength)
        values.insert(values.end(), elements.begin(), elements.end());
    words_.push_back(std::bit_cast<wire::Word>(wire::RowHeader{0, values.size() + 2, 0, 0, 0}));
    words_.push_back(0);
    words_.insert(words_.end(), values.begin(), values.end());
  }

  summary::PointSummary summary() const {
    model::Module module{.points = {std::make_shared<model::Point>(point)}};
    summary::Folder folder;
    folder.addModule("test", 0, std::make_shared<model::Module>(std::move(module)));
    folder.addRows(0, words_);
    return folder.finish().begin()->second;
  }

  model::Point point{.kind = model::Point::Kind::Loop, .name = "f", .ordinal = 1};

private:
  std::vector<wire::Word> words_;
};

} // namespace tacit::infer
