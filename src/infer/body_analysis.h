// What a point's body says before any run: where it can go, and what depends on what.
#pragma once

#include "infer/index_set.h"
#include "logic/replay.h"

#include <map>
#include <set>

namespace tacit::infer {

class ControlFlow {
public:
  explicit ControlFlow(const model::Point& point);

  /// Whether a call can return, or an iteration repeat, from this block.
  bool canFinish(model::BlockId block) const { return ways_[block] > 0; }
  /// The number of ways to do so. Saturates.
  std::uint64_t waysToFinish(model::BlockId block) const { return ways_[block]; }

  struct Influence {
    IndexSet branches;
    IndexSet slots;
  };
  /// The branches and slots that can change the value of `output`. Errs towards more.
  Influence influenceOn(const logic::Output& output) const;

private:
  const model::Point& point_;
  std::vector<std::uint64_t> ways_;
  /// For each block, those that run or not depending on its branch.
  std::vector<IndexSet> controlled_;
};

/// Evidence from the source that a fact is no coincidence.
class CodeHints {
public:
  void add(const model::Point& point);

  bool mentions(Int constant) const { return constants_.contains(constant); }
  /// Whether the code compares, adds or assigns the two variables, fields or constants.
  bool relates(const model::Expr& a, const model::Expr& b) const;
  /// The constants that it meets.
  std::vector<Int> constantsOf(const model::Expr& leaf) const;
  /// Whether it takes their difference or tests their order.
  bool orders(const model::Expr& a, const model::Expr& b) const;

private:
  using Names = std::set<std::string>;
  Names scan(const model::Expr& expr, const std::vector<Names>& slots);
  void link(const Names& left, const Names& right, bool ordered);

  std::set<Int> constants_;
  /// For each pair that meets, whether it is ordered.
  std::map<std::pair<std::string, std::string>, bool> links_;
};

} // namespace tacit::infer
