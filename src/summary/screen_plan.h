// What has to be tested on a group's rows to know whether they are news. Most columns are constant
// or move in step with another, and are tested for that alone: whatever is news about them is news
// about the column that leads them.
#pragma once

#include "summary/facts.h"
#include "summary/kernels.h"

#include <vector>

namespace tacit::summary {

struct ScreenPlan {
  ScreenPlan() = default;
  /// `facts` has at least one row.
  explicit ScreenPlan(const Facts& facts);

  /// `column == leader + shift`. A constant has no leader.
  struct Follower {
    std::uint32_t column = 0;
    std::uint32_t leader = 0;
    Word shift = 0;
  };

  /// An equation with small coefficients, which wrapping arithmetic can test.
  struct SmallEquation {
    std::vector<Weighted> terms;
    Word sum = 0;
  };

  struct Pair {
    std::uint32_t index = 0;
    /// If not, other tests find the ends of its range, and only equality is left.
    bool testRange = false;
  };

  /// The plan is good for as long as the hull has this rank.
  std::size_t rank = 0;
  std::vector<Follower> constants;
  std::vector<Follower> followers;
  std::vector<std::uint32_t> leaders;
  std::vector<SmallEquation> smallEquations;
  /// A random combination of the other equations, in the prime field.
  std::vector<Weighted> largeEquations;
  std::vector<Pair> pairs;
  /// The parts of a `SampleKey`: what the constants add, and the columns that vary and equal no
  /// earlier one.
  SampleKey constantKey;
  std::vector<Weighted> hashedNumbers;
  std::vector<Weighted> hashedPointers;
};

/// Not if its result is always one operand: then it only says which operand is the greater, and
/// that is the business of their pair.
bool needsTest(const Extremum& extremum, const Facts& facts);

/// Whether the columns vary so little that the equation cannot fail by a multiple of 2^64.
bool cannotWrap(const ScreenPlan::SmallEquation& equation, const Facts& facts);

} // namespace tacit::summary
