// A function's conditions as PRECIS numbers them, and a path as a word over them.
#pragma once

#include "model/path.h"

#include <string>
#include <vector>

namespace tacit::exporting {

class Predicates {
public:
  /// Each branch, branch-free choice and case of a switch is one, in the order of the code.
  /// Those of a CSV file keep their numbers. `point` must outlive this.
  explicit Predicates(const model::Point& point);

  const std::vector<std::string>& numbers() const { return numbers_; }

  /// A letter for each: `1` for true, `0` for false, `X` for not reached.
  std::string wordOf(const model::Path& path, std::span<const model::Word> key) const;

private:
  const model::Point& point_;
  std::vector<std::string> numbers_;
  /// The position of each block's first predicate.
  std::vector<std::size_t> firsts_;
};

} // namespace tacit::exporting
