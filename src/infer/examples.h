// Recorded values that bear a line out, for a reader who wants to judge it.
#pragma once

#include "infer/point_contract.h"

namespace tacit::infer {

struct Examples {
  /// The values that the line speaks of, as an `ensures` would spell them.
  std::vector<std::string> names;
  /// A few kept samples on which the condition and the line are true. A value that the evaluation
  /// did not need is empty.
  std::vector<std::vector<std::string>> rows;
  /// For each integer, "1 to 40": its range on the paths that meet the condition.
  std::vector<std::string> ranges;
};

class ExampleFinder {
public:
  explicit ExampleFinder(const summary::Summaries& summaries);

  /// One for each invariant. Those of suppressed lines are empty, as are those of lines about the
  /// elements of sequences, which a profile does not keep.
  std::vector<Examples> of(const model::Contract& contract) const;

private:
  std::map<std::string, Builds> points_;
  std::map<TypeKey, TypeUses> types_;
};

} // namespace tacit::infer
