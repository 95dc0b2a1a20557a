#include "infer/infer.h"
#include "loop_rows.h"
#include "model/syntax.h"

#include <gmock/gmock.h>
#include <random>

namespace tacit::infer {
namespace {

using testing::Contains;
using testing::IsEmpty;
using testing::Not;
using testing::UnorderedElementsAre;
using RowMaker = std::function<LoopRows::Numbers(const std::function<std::int64_t(int)>& below)>;

/// The lines shown for a point whose variables all meet and all change.
std::vector<std::string> shownFor(const std::vector<std::string>& variables, int rows,
                                  const RowMaker& make) {
  LoopRows loop(variables);
  loop.point.imported = true;
  loop.point.polynomialColumns.clear();
  for (model::Column& column : loop.point.columns) column.comparability = 0;
  std::mt19937 random(1);
  for (int row = 0; row < rows; ++row) loop.add(make([&](int limit) { return random() % limit; }));
  std::vector<std::string> lines;
  for (const model::Contract& contract : inferContracts({{0, loop.summary()}}, {}))
    for (const model::Invariant& invariant : contract.invariants)
      lines.push_back(model::print(invariant.holds));
  return lines;
}

TEST(Families, SayNothingOfUnrelatedNoise) {
  const RowMaker noise = [](const auto& below) {
    return LoopRows::Numbers{below(2000) - 1000, below(2000) - 1000, below(2000) - 1000};
  };
  for (const int rows : {2, 3, 4, 50, 500})
    EXPECT_THAT(shownFor({"a", "b", "c"}, rows, noise), IsEmpty());
}

TEST(Families, TakeZeroForAFloorButNotTheLargestInputForACeiling) {
  const RowMaker count = [](const auto& below) { return LoopRows::Numbers{below(100)}; };
  EXPECT_THAT(shownFor({"n"}, 1000, count), UnorderedElementsAre("n >= 0"));
}

TEST(Families, WeakenAnEqualityWhenOneSideGrows) {
  int row = 0;
  const RowMaker pairs = [&](const auto& below) {
    const std::int64_t length = below(500) - 100;
    return LoopRows::Numbers{length, ++row == 30 ? length + 90 : length};
  };
  EXPECT_THAT(shownFor({"len", "cap"}, 20, pairs), Contains("cap == len"));
  EXPECT_THAT(shownFor({"len", "cap"}, 20, pairs), Contains("len <= cap"));
}

TEST(Families, FindALinearEqualityAmongFiveValuesOnlyWithSamplesToSpare) {
  const RowMaker sums = [](const auto& below) {
    LoopRows::Numbers row{below(99) - 50, below(99) - 50, below(99) - 50, below(99) - 50};
    row.push_back(row[0] - (2 * row[1]) + (3 * row[2]) + row[3] + 7);
    return row;
  };
  const std::vector<std::string> names{"a", "b", "c", "d", "e"};
  EXPECT_THAT(shownFor(names, 40, sums), Contains("e == a - 2 * b + 3 * c + d + 7"));
  EXPECT_THAT(shownFor(names, 6, sums), IsEmpty());
}

TEST(Families, CountRepeatedRowsOnce) {
  const RowMaker twoRows = [](const auto& below) {
    const std::int64_t which = below(2);
    return LoopRows::Numbers{5 + which, 40 + (9 * which)};
  };
  EXPECT_THAT(shownFor({"a", "b"}, 1000, twoRows), IsEmpty());
}

TEST(Families, StateACongruenceThatHoldsBelowZero) {
  const RowMaker steps = [](const auto& below) {
    return LoopRows::Numbers{(4 * (below(900) - 450)) + 1};
  };
  EXPECT_THAT(shownFor({"n"}, 200, steps), UnorderedElementsAre("(n - 1) % 4 == 0"));
}

TEST(Families, LeaveOutWhatOtherLinesImply) {
  const RowMaker chain = [](const auto& below) {
    const std::int64_t low = below(400) - 200;
    const std::int64_t middle = low + below(90);
    return LoopRows::Numbers{low, middle, middle + below(90)};
  };
  const auto lines = shownFor({"low", "middle", "high"}, 40000, chain);
  EXPECT_THAT(lines, testing::IsSupersetOf({"low <= middle", "middle <= high"}));
  EXPECT_THAT(lines, Not(Contains("low <= high")));
}

} // namespace
} // namespace tacit::infer
