#include "summary/facts.h"
#include "unit/summary/invented_rows.h"

#include <cmath>
#include <numeric>
#include <set>

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

namespace tacit::summary::invented {
namespace {

using Numbers = std::vector<Int>;
using Positions = std::vector<std::uint32_t>;
using testing::ElementsAre;
using testing::IsEmpty;

Hull hullOf(const std::vector<Numbers>& rows) {
  Hull hull(rows.front().size());
  for (const Numbers& row : rows) hull.add(row);
  return hull;
}

TEST(Hull, GivesOneEquationForEachDeterminedColumn) {
  const Hull hull = hullOf({{1, 7, 2, 5}, {2, 7, 0, 4}, {9, 7, 1, 12}, {0, 7, 0, 2}});
  EXPECT_EQ(hull.rank(), 3U);
  EXPECT_THAT(hull.equations(),
              ElementsAre(Equation{{0, 1, 0, 0}, -7}, Equation{{-1, 0, -1, 1}, -2}));
}

TEST(Hull, ClearsDenominators) {
  EXPECT_THAT(hullOf({{2, 3, 2}, {4, 3, 3}, {2, 9, 4}}).equations(),
              ElementsAre(Equation{{-3, -2, 6}, 0}));
}

TEST(Hull, KeepsConstantsOfAnySizeExact) {
  const Int top = UINT64_MAX;
  EXPECT_THAT(hullOf({{top, 0, top - 9}, {top, 5, top - 4}}).equations(),
              ElementsAre(Equation{{1, 0, 0}, -top}, Equation{{0, -1, 1}, 9 - top}));
}

TEST(Hull, FindsTheLargeFactorsThatProgramsUse) {
  for (const Int factor : {Int{1'000'000'000}, Int{1} << 32U, -Int{1103515245}})
    EXPECT_THAT(hullOf({{1, factor}, {3, 3 * factor}}).equations(),
                ElementsAre(Equation{{-factor, 1}, 0}));
}

TEST(Hull, LeavesOutAnEquationThatIsAnAccident) {
  const Hull hull = hullOf({{0, 0}, {0x51f3a9c4d7e1, 0x2b7c91e05a37}});
  EXPECT_THAT(hull.equations(), IsEmpty());
  EXPECT_TRUE(hull.satisfies({{0x2b7c91e05a37, -0x51f3a9c4d7e1}, 0}));
}

TEST(Hull, IsNotFooledByWrappingOrByFamousPrimes) {
  for (const Int step : {Int{1} << 63U, (Int{1} << 61U) - 1, Int{UINT64_MAX}}) {
    Hull hull = hullOf({{0, 0}, {1, 1}});
    EXPECT_TRUE(hull.add(Numbers{0, step}));
  }
  EXPECT_FALSE(hullOf({{0}}).satisfies({{1}, field::kPrime}));
}

RC_GTEST_PROP(Field, AgreesWithWideIntegers, (Word seed)) {
  std::mt19937_64 random(seed);
  const Word a = field::kPrime - 1 - (random() % field::kPrime >> (random() % 64));
  const Word b = 1 + (random() % (field::kPrime - 1));
  RC_ASSERT(field::multiply(a, b) == static_cast<Word>(UInt{a} * b % field::kPrime));
  RC_ASSERT(field::multiply(b, field::inverse(b)) == 1U);
  RC_ASSERT(field::add(field::of(-Int{seed}), seed % field::kPrime) == 0U);
}

/// Rows whose columns are small combinations of a few hidden values.
std::vector<Numbers> linearRows(std::mt19937_64& random, std::size_t hidden) {
  const auto small = [&](int reach) {
    return static_cast<Int>(random() % (2 * reach + 1)) - reach;
  };
  std::vector<Numbers> weights(1 + (random() % 9), Numbers(hidden + 1));
  for (Numbers& each : weights) std::ranges::generate(each, [&] { return small(1) * small(3); });
  std::vector<Numbers> rows(12);
  for (Numbers& row : rows) {
    Numbers values = {1};
    for (std::size_t i = 0; i < hidden; ++i) values.push_back(small(1'000'000));
    for (const Numbers& each : weights)
      row.push_back(std::inner_product(each.begin(), each.end(), values.begin(), Int{0}));
  }
  return rows;
}

Positions somePositions(std::mt19937_64& random, std::size_t width) {
  Positions positions(1 + (random() % 8));
  for (std::uint32_t& position : positions) position = random() % width;
  return positions;
}

RC_GTEST_PROP(Hull, HasExactlyTheEquationsOfItsRows, (Word seed)) {
  std::mt19937_64 random(seed);
  const std::size_t hidden = random() % 5;
  std::vector<Numbers> rows = linearRows(random, hidden);
  const Hull hull = hullOf(rows);
  RC_ASSERT(hull.rank() <= hidden + 1);
  const std::vector<Equation> equations = hull.equations();
  RC_ASSERT(equations.size() + hull.rank() == hull.width() + 1);
  for (const Equation& equation : equations) {
    RC_ASSERT(hull.satisfies(equation));
    RC_ASSERT(!hull.satisfies({equation.coefficients, equation.constant + 1}));
    for (const Numbers& row : rows)
      RC_ASSERT(static_cast<bool>(std::inner_product(row.begin(), row.end(),
                                                     equation.coefficients.begin(),
                                                     equation.constant) == 0));
  }
  std::ranges::shuffle(rows, random);
  Hull merged = hullOf({rows.begin(), rows.begin() + 2});
  merged.merge(hullOf({rows.begin() + 2, rows.end()}));
  RC_ASSERT(merged == hull);
  RC_ASSERT(static_cast<bool>(merged.equations() == equations));
}

RC_GTEST_PROP(Hull, ProjectsToTheHullOfTheProjectedRows, (Word seed)) {
  std::mt19937_64 random(seed);
  const std::vector<Numbers> rows = linearRows(random, random() % 6);
  const Positions positions = somePositions(random, rows[0].size());
  std::vector<Numbers> projected;
  for (const Numbers& row : rows) {
    projected.emplace_back();
    for (const std::uint32_t position : positions) projected.back().push_back(row[position]);
  }
  RC_ASSERT(hullOf(rows).project(positions) == hullOf(projected));
}

Facts factsOf(std::vector<model::Column> columns, const Rows& values) {
  Rows rows;
  for (Row row : values) {
    row.insert(row.begin(), 0);
    rows.push_back(rowOf(0, row));
  }
  return fold(moduleOf({pointWith(std::move(columns))}), rows).begin()->second.groups[0].facts;
}

Word bitsOf(double value) { return std::bit_cast<Word>(value); }

TEST(Facts, KeepAnExtremumWhileItHolds) {
  const std::vector columns = {column("a"), column("b"), column("m", Time::Exit)};
  EXPECT_THAT(factsOf(columns, {{1, 2, 2}, {5, 3, 5}}).extrema,
              ElementsAre(Extremum{2, 0, 1, true}));
  EXPECT_THAT(factsOf(columns, {{1, 2, 2}, {5, 3, 3}}).extrema, IsEmpty());
}

TEST(Facts, OrderFloatsAndSetNanApart) {
  const model::Column real = column("x", Time::Entry, {.kind = kFloat});
  const Facts plain =
      factsOf({real, real}, {{bitsOf(-0.0), bitsOf(0.0)}, {bitsOf(-2.5), bitsOf(1)}});
  EXPECT_EQ(floatOfOrdered(plain.columns[0].min), -2.5);
  EXPECT_EQ(plain.pair(0, 1), (PairFacts{0, 1, -1, 0, true}));
  const Facts odd = factsOf({real, real}, {{bitsOf(NAN), bitsOf(-NAN)}, {bitsOf(1), bitsOf(2)}});
  EXPECT_TRUE(odd.columns[0].nanSeen);
  EXPECT_THAT(odd.columns[0].values, ElementsAre(orderedFloat(1)));
  EXPECT_EQ(odd.pair(0, 1), (PairFacts{0, 1, -1, 1, false}));
}

TEST(Facts, CountRowsThatDifferOnlyInAddressesAsOneSample) {
  const Facts facts = factsOf({column("p", Time::Entry, {.kind = kPointer}), column("n")},
                              {{0x1000, 1}, {0x2000, 1}, {0, 1}, {0x1000, 2}});
  EXPECT_EQ(facts.count, 4U);
  EXPECT_EQ(facts.samples.size(), 3U);
}

TEST(Facts, RelateOnlyComparableColumnsOfOneKind) {
  model::Column stranger = column("s");
  stranger.comparability = 2;
  const Facts facts =
      factsOf({column("a"), stranger, column("p", Time::Entry, {.kind = kPointer}), column("b")},
              {{1, 2, 3, 5}});
  EXPECT_THAT(facts.pairs, ElementsAre(PairFacts{0, 3, -4, -4, false}));
}

TEST(Facts, DeriveAPairFromOneThatMovesInStep) {
  model::Column next = column("next");
  next.comparability = model::kComparableWithNone;
  const Facts facts = factsOf({column("i"), column("n"), next}, {{0, 9, 1}, {4, 5, 5}, {2, 6, 3}});
  EXPECT_EQ(facts.pair(1, 2), (PairFacts{1, 2, 0, 8, true}));
  EXPECT_EQ(facts.pair(2, 0), (PairFacts{2, 0, 1, 1, false}));
}

TEST(Facts, MergeAPairThatOneSideOnlyDerives) {
  model::Column apart = column("b");
  apart.comparability = model::kComparableWithNone;
  Facts facts = factsOf({column("a"), column("b")}, {{1, 2}, {4, 9}, {3, 5}});
  facts.merge(factsOf({column("a"), apart}, {{7, 8}, {0, 8}}));
  EXPECT_THAT(facts.pairs, ElementsAre(PairFacts{0, 1, -8, -1, false}));
  facts.merge(factsOf({column("a"), apart}, {{1, 2}, {4, 9}, {3, 5}}));
  EXPECT_THAT(facts.pairs, IsEmpty());
}

ColumnFacts describeColumn(const model::Type& type, const std::vector<Numbers>& rows,
                           std::size_t i) {
  std::set<Int> values;
  for (const Numbers& row : rows) values.insert(row[i]);
  ColumnFacts facts{.zeroSeen = values.contains(0),
                    .nanSeen = type.isFloat() && values.erase(kOrderedNan) > 0};
  if (values.empty()) return facts;
  facts.min = *values.begin();
  facts.max = *values.rbegin();
  if (values.size() <= kMaxValues) facts.values.assign(values.begin(), values.end());
  for (const Int value : values)
    facts.modulus = greatestCommonDivisor(facts.modulus, value - facts.min);
  if (!type.isIntegral()) facts.modulus = std::min<Int>(facts.modulus, 1);
  return facts;
}

/// Whether `pair` is true of the rows and, unless a NaN leaves it unknown, as tight as can be.
bool describesPair(const PairFacts& pair, bool isFloat, const std::vector<Numbers>& rows) {
  std::set<Int> differences;
  for (const Numbers& row : rows) {
    if (isFloat && (row[pair.left] == kOrderedNan || row[pair.right] == kOrderedNan))
      return pair.min == -1 && pair.max == 1;
    const Int difference = row[pair.left] - row[pair.right];
    differences.insert(isFloat ? std::clamp<Int>(difference, -1, 1) : difference);
  }
  return pair.min == *differences.begin() && pair.max == *differences.rbegin() &&
         (pair.equalSeen || !differences.contains(0));
}

RC_GTEST_PROP(Facts, SayOfAnyColumnsWhatTheRowsSay, (Word seed)) {
  Program program(seed, 1, 0);
  Rows rows = program.run(1 + (seed % 90));
  std::erase_if(rows, [](const Row& row) {
    return row[1] != 0 || std::bit_cast<wire::RowHeader>(row[0]).unfinished != 0;
  });
  RC_PRE(!rows.empty());
  const Facts whole = fold(program.module(), rows).begin()->second.groups[0].facts;
  std::mt19937_64 random(seed);
  const Positions positions = somePositions(random, whole.columns.size());
  const Facts facts = whole.project(positions);

  std::vector<Numbers> numbers(rows.size());
  for (std::size_t row = 0; row < rows.size(); ++row)
    for (const std::uint32_t position : positions)
      numbers[row].push_back(numberOf(whole.types[position], rows[row][2 + position]));
  RC_ASSERT(facts.count == rows.size());
  RC_ASSERT(facts.hull == hullOf(numbers));
  for (std::uint32_t a = 0; a < positions.size(); ++a) {
    RC_ASSERT(facts.columns[a] == describeColumn(facts.types[a], numbers, a));
    for (std::uint32_t b = 0; b < positions.size(); ++b)
      if (const std::optional<PairFacts> pair = facts.pair(a, b))
        RC_ASSERT(describesPair(*pair, facts.types[a].isFloat(), numbers));
  }
  for (const Extremum& extremum : facts.extrema)
    for (const Numbers& row : numbers) {
      const auto [low, high] = std::minmax(row[extremum.left], row[extremum.right]);
      RC_ASSERT(static_cast<bool>(row[extremum.result] == (extremum.isMax ? high : low)));
    }
  for (const Row& sample : facts.samples) {
    Numbers row;
    for (std::size_t i = 0; i < sample.size(); ++i)
      row.push_back(numberOf(facts.types[i], sample[i]));
    RC_ASSERT(std::ranges::count(numbers, row) > 0);
  }
}

} // namespace
} // namespace tacit::summary::invented
