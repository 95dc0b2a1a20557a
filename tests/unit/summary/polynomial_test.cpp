#include "base/error.h"
#include "summary/polynomial_facts.h"
#include "unit/summary/invented_rows.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <bit>
#include <random>

namespace tacit::summary {
namespace {

using NumberRows = std::vector<std::vector<wire::Word>>;

model::Point pointWithVariables(std::uint32_t count, model::Type type = {}) {
  model::Point point;
  point.columns.assign(count, {.type = std::move(type)});
  point.fixedColumns = count;
  for (model::ColumnId id = 0; id < count; ++id) point.polynomialColumns.push_back(id);
  return point;
}

PolynomialFacts observed(const model::Point& point, std::span<const std::vector<wire::Word>> rows) {
  PolynomialFacts facts(point);
  for (const auto& row : rows) facts.add(row, false);
  return facts;
}

std::vector<Polynomial> generatorsOf(const PolynomialFacts& facts) {
  const std::size_t variables = facts.variables().size();
  VanishingSpace space(variables, affordableDegree(variables));
  const auto witnesses = facts.witnesses();
  for (const auto& row : witnesses) space.add(row);
  return witnesses.empty() ? std::vector<Polynomial>() : space.generators();
}

Modular valueAt(const Polynomial& polynomial, std::span<const wire::Word> row) {
  Modular sum;
  for (Term term : polynomial) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      for (unsigned power = 0; power < term.monomial.exponents[i]; ++power)
        term.coefficient = term.coefficient * Modular(static_cast<std::int64_t>(row[i]));
    }
    sum = sum + term.coefficient;
  }
  return sum;
}

/// Rows with `c == a*b + 1`.
NumberRows onSurface(std::size_t count, std::uint32_t seed) {
  std::mt19937 random(seed);
  NumberRows rows;
  while (rows.size() < count) {
    const wire::Word a = (random() % 2001) - 1000;
    const wire::Word b = random() % 1000;
    rows.push_back({a, b, (a * b) + 1});
  }
  return rows;
}

PolynomialFacts storedAndRead(const PolynomialFacts& facts, const model::Point& point) {
  ByteWriter writer;
  facts.encode(writer);
  ByteReader reader(writer.bytes());
  return PolynomialFacts::decode(reader, point);
}

RC_GTEST_PROP(Modular, AgreesWithIntegers, (std::int64_t a, std::int64_t b)) {
  const auto reduced = [](Int value) {
    return static_cast<std::uint64_t>(((value % Modular::kPrime) + Modular::kPrime) %
                                      Modular::kPrime);
  };
  RC_ASSERT((Modular(a) * Modular(b)).value() == reduced(Int{a} * b));
  RC_ASSERT((Modular(a) + Modular(b)).value() == reduced(Int{a} + b));
  RC_ASSERT((Modular(a) - Modular(b)).value() == reduced(Int{a} - b));
  RC_ASSERT(Modular(a).isZero() || (Modular(a) * Modular(a).inverse()).value() == 1U);
}

TEST(Polynomials, DegreeFallsAsVariablesAreAdded) {
  EXPECT_EQ(affordableDegree(4), 6U);
  EXPECT_EQ(affordableDegree(6), 4U);
  EXPECT_EQ(affordableDegree(9), 3U);
  EXPECT_EQ(affordableDegree(kMaxPolynomialVariables), 2U);
}

TEST(Polynomials, KeepsFewWitnessesOfManyRows) {
  const PolynomialFacts facts = observed(pointWithVariables(3), onSurface(20000, 1));
  EXPECT_LE(facts.witnesses().size(), kMaxMonomials);
  const auto generators = generatorsOf(facts);
  ASSERT_EQ(generators.size(), 1U);
  EXPECT_EQ(generators[0].size(), 3U);
  EXPECT_TRUE(valueAt(generators[0], std::vector<wire::Word>{7000, 9000, 63000001}).isZero());
}

TEST(Polynomials, OneLateRowRefutesAnEquality) {
  // A residual of 2^63 is what wrapping arithmetic would miss.
  for (const wire::Word wrong : {wire::Word{8}, (wire::Word{1} << 63U) + 7}) {
    NumberRows rows = onSurface(5000, 2);
    rows.push_back({2, 3, wrong});
    const auto generators = generatorsOf(observed(pointWithVariables(3), rows));
    ASSERT_FALSE(generators.empty());
    for (const Polynomial& polynomial : generators) {
      EXPECT_GT(polynomial.front().monomial.degree, 2);
      EXPECT_TRUE(valueAt(polynomial, rows.back()).isZero());
    }
  }
}

RC_GTEST_PROP(Polynomials, HoldOnEveryRowHoweverRowsAreOrderedSplitAndStored,
              (std::uint32_t seed)) {
  const model::Point point = pointWithVariables(3);
  NumberRows rows = onSurface(*rc::gen::inRange(1, 1200), seed);
  std::mt19937 random(seed);
  for (unsigned strays = random() % 3; strays > 0; --strays) ++rows[random() % rows.size()][2];
  const auto expected = generatorsOf(observed(point, rows));

  std::ranges::shuffle(rows, random);
  const std::size_t cut = random() % rows.size();
  PolynomialFacts merged;
  merged.merge(storedAndRead(observed(point, std::span(rows).subspan(cut)), point));
  merged.merge(observed(point, std::span(rows).first(cut)));
  RC_ASSERT(merged.count() == rows.size());
  RC_ASSERT(generatorsOf(storedAndRead(merged, point)) == expected);
  RC_ASSERT(std::ranges::all_of(expected, [&](auto& p) { return valueAt(p, rows[0]).isZero(); }));
}

TEST(Polynomials, GivesUpOnTheTotalHoweverItIsSplit) {
  const model::Point point = pointWithVariables(3);
  PolynomialFacts facts = observed(point, onSurface(1024, 3));
  while (facts.count() < kMaxPolynomialRows) facts.merge(PolynomialFacts(facts));
  EXPECT_FALSE(facts.gaveUp());
  EXPECT_EQ(generatorsOf(facts).size(), 1U);

  PolynomialFacts merged = facts;
  merged.merge(observed(point, onSurface(1, 4)));
  facts.add(onSurface(1, 4)[0], false);
  for (const PolynomialFacts& full : {facts, merged, storedAndRead(facts, point)}) {
    EXPECT_TRUE(full.gaveUp());
    EXPECT_TRUE(full.witnesses().empty());
  }
}

TEST(Polynomials, FloatsCountOnlyWhileTheyAreSmallDyadicRationals) {
  const auto bits = [](double value) { return std::bit_cast<wire::Word>(value); };
  const model::Point point = pointWithVariables(3, {.kind = model::Type::Kind::Float});
  const PolynomialFacts facts =
      storedAndRead(observed(point, NumberRows{{bits(-3.25), bits(0.1), bits(1)},
                                               {bits(2), bits(1), bits(1e300)}}),
                    point);
  EXPECT_FALSE(facts.variables()[0].inexact);
  EXPECT_EQ(facts.variables()[0].places, 2);
  EXPECT_EQ(facts.witnesses()[0][0] * Modular(4), Modular(-13));
  EXPECT_TRUE(facts.variables()[1].inexact);
  EXPECT_TRUE(facts.variables()[2].inexact);
}

TEST(Polynomials, UnfinishedRowsCountOnlyWhereNoExitIsNeeded) {
  model::Point point = pointWithVariables(3);
  PolynomialFacts atHead(point);
  point.columns[2].time = model::Column::Time::Exit;
  PolynomialFacts atExit(point);
  atHead.add(onSurface(1, 5)[0], true);
  atExit.add(onSurface(1, 5)[0], true);
  EXPECT_EQ(atHead.count(), 1U);
  EXPECT_EQ(atExit.count(), 0U);
}

TEST(Polynomials, RefusesStoredBytesThatEndEarly) {
  const model::Point point = pointWithVariables(3);
  ByteWriter writer;
  observed(point, onSurface(5, 6)).encode(writer);
  for (std::size_t size = 0; size < writer.bytes().size(); ++size) {
    ByteReader reader(std::string_view(writer.bytes()).substr(0, size));
    EXPECT_THROW(PolynomialFacts::decode(reader, point), Error);
  }
}

TEST(Polynomials, PassOverOnlyTheMixturesThatCannotBeNews) {
  using invented::column;
  model::Point point = invented::pointWith({column("x"), column("y"), column("z")});
  point.polynomialColumns = {0, 1, 2};
  const auto equalitiesOf = [&](const auto& rowAt) {
    invented::Rows rows;
    for (wire::Word i = 0; i < 4000; ++i) rows.push_back(invented::rowOf(0, rowAt(i)));
    const Summaries summaries = invented::fold(invented::moduleOf({point}), rows);
    const PolynomialFacts& facts = summaries.begin()->second.polynomials;
    EXPECT_EQ(facts.count(), rows.size());
    VanishingSpace space(3, 2);
    for (const std::vector<Modular>& witness : facts.witnesses()) space.add(witness);
    return facts.witnesses().empty() ? 0 : space.generators().size();
  };
  const auto late = [](wire::Word i) { return i == 3000 ? 1U : 0U; };
  const auto noise = [](wire::Word i) { return mixHash(i, 1) % 1000; };
  using Row = invented::Row;
  EXPECT_EQ(equalitiesOf([&](wire::Word i) { return Row{0, i, i * i, i + 1}; }), 2U);
  EXPECT_EQ(equalitiesOf([&](wire::Word i) { return Row{0, i, (i * i) + late(i), i + 1}; }), 1U);
  EXPECT_EQ(equalitiesOf([&](wire::Word i) { return Row{0, i, noise(i), i + 1}; }), 1U);
  // All that is left are the products of the equality with what holds of the one odd row.
  EXPECT_EQ(equalitiesOf([&](wire::Word i) { return Row{0, i, noise(i), i + late(i)}; }), 3U);
  // Only x is in the equality, which says that it has two values, until a third comes.
  EXPECT_EQ(equalitiesOf([&](wire::Word i) { return Row{0, i % 2, noise(i), i}; }), 1U);
  EXPECT_EQ(equalitiesOf([&](wire::Word i) {
              return Row{0, (i % 2) + (wire::Word{2} * late(i)), noise(i), i};
            }),
            0U);
}

} // namespace
} // namespace tacit::summary
