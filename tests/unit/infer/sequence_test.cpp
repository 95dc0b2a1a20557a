#include "infer/fixed_facts.h"
#include "infer/sequence_types.h"
#include "model/evaluate.h"
#include "model/syntax.h"
#include "unit/infer/loop_rows.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <map>
#include <random>

namespace tacit::infer {
namespace {

using Numbers = LoopRows::Numbers;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

/// A loop over `a[n]` and perhaps `b[m]`, with an index `i`, a value `x` and a flag `found`.
LoopRows loopOverArrays(bool withB = false) {
  LoopRows rows({"n", "i", "x", "found", "m"});
  rows.point.polynomialColumns.clear();
  for (const int index : {0, 1}) rows.point.columns[index].comparability = 0;
  rows.point.columns[2].comparability = 1;
  rows.point.columns[3].type = {.kind = model::Type::Kind::Bool, .bits = 1, .isSigned = false};
  rows.point.sequences.push_back({.object = model::name("a"),
                                  .length = 0,
                                  .elementComparability = 1,
                                  .indexComparability = 0});
  if (withB)
    rows.point.sequences.push_back(
        {.object = model::name("b"), .length = 4, .elementComparability = 1});
  return rows;
}

std::vector<Numbers> randomArrays(std::size_t count, std::uint32_t seed = 1, unsigned range = 40) {
  std::mt19937 random(seed);
  std::vector<Numbers> arrays(count);
  for (Numbers& array : arrays) {
    array.resize(1 + (random() % 9));
    for (auto& item : array) item = static_cast<std::int64_t>(random() % range) - (range / 2);
  }
  return arrays;
}

std::vector<SequenceClaim> claimsOn(const LoopRows& rows) {
  const summary::PointSummary summary = rows.summary();
  return inferSequences(summary, allGroupsOf(summary));
}

std::vector<std::string> confidentElements(const LoopRows& rows) {
  std::vector<std::string> lines;
  for (const SequenceClaim& claim : claimsOn(rows)) {
    const std::string guard = claim.when ? model::print(*claim.when) + ": " : "";
    if (claim.confident) lines.push_back(guard + model::print(claim.holds));
  }
  return lines;
}

LoopRows runningMaximum(std::size_t arrays) {
  LoopRows rows = loopOverArrays();
  for (const Numbers& a : randomArrays(arrays)) {
    for (std::int64_t i = 1; i <= std::ssize(a); ++i)
      rows.add({std::ssize(a), i, *std::max_element(a.begin(), a.begin() + i), 0, 0}, {a});
  }
  return rows;
}

TEST(Sequences, AMaximumBoundsThePrefixAndIsInIt) {
  EXPECT_THAT(confidentElements(runningMaximum(50)),
              UnorderedElementsAre("forall(k, 0, i, a[k] <= x)", "exists(k, 0, i, a[k] == x)"));
}

TEST(Sequences, TwoArraysConvinceOfNothing) {
  EXPECT_THAT(confidentElements(runningMaximum(2)), IsEmpty());
}

TEST(Sequences, AFlagSplitsASearch) {
  LoopRows rows = loopOverArrays();
  std::int64_t x = 0;
  for (const Numbers& a : randomArrays(200, 1, 10)) {
    x = ((x + 12) % 10) - 5;
    const std::int64_t stop = std::ranges::find(a, x) - a.begin();
    for (std::int64_t i = 0; i <= stop; ++i) rows.add({std::ssize(a), i, x, 0, 0}, {a});
    if (stop < std::ssize(a)) rows.add({std::ssize(a), stop, x, 1, 0}, {a});
  }
  EXPECT_THAT(confidentElements(rows),
              UnorderedElementsAre("forall(k, 0, i, a[k] != x)", "found: a[i] == x"));
}

TEST(Sequences, AValueThatNeverCameUpIsNoClaim) {
  LoopRows rows = loopOverArrays();
  std::int64_t x = 0;
  for (const Numbers& a : randomArrays(50, 1, 1000000))
    rows.add({std::ssize(a), 0, ++x, 0, 0}, {a});
  EXPECT_THAT(confidentElements(rows), IsEmpty());
}

TEST(Sequences, FindsASortedPrefixAndAReversedTail) {
  LoopRows rows = loopOverArrays(true);
  for (Numbers a : randomArrays(60)) {
    for (std::int64_t i = 0; i <= std::ssize(a); ++i) {
      std::sort(a.begin(), a.begin() + i);
      const Numbers b(a.rbegin(), a.rbegin() + (std::ssize(a) / 2));
      rows.add({std::ssize(a), i, a[0] + (i % 3) - 1, 0, std::ssize(b)}, {a, b});
    }
  }
  EXPECT_THAT(confidentElements(rows),
              UnorderedElementsAre("forall(k, 0, i - 1, a[k] <= a[k + 1])",
                                   "forall(k, 0, m, b[k] == a[n - 1 - k])"));
}

TEST(Sequences, AReturnedStringIsOneOfAFew) {
  LoopRows rows({"n"});
  rows.point.kind = model::Point::Kind::Function;
  rows.point.columns[0] = {.time = model::Column::Time::Exit,
                           .meaning = model::parse("strlen(return)")};
  rows.point.sequences = {
      {.kind = model::Sequence::Kind::String, .object = model::returned(), .length = 0}};
  for (int i = 0; i < 10; ++i) {
    rows.add({2}, {{'n', 'o'}});
    rows.add({1}, {{'"'}});
  }
  EXPECT_THAT(confidentElements(rows),
              Contains(R"(strcmp(return, "\"") == 0 || strcmp(return, "no") == 0)"));
}

TEST(Sequences, ATypeKeepsWhatEveryOperationSaw) {
  const auto operation = [](const std::string& self, bool withRepeats) {
    LoopRows rows({"n"});
    rows.point.kind = model::Point::Kind::Function;
    rows.point.columns[0].meaning = model::parse(self + "->n");
    rows.point.sequences = {{.object = model::parse(self + "->items"), .length = 0}};
    rows.point.views = {{.type = "set", .object = model::parse("*" + self), .onExit = false}};
    for (Numbers items : randomArrays(40, 1, 12)) {
      std::ranges::sort(items);
      if (!withRepeats) items.erase(std::ranges::unique(items).begin(), items.end());
      rows.add({std::ssize(items)}, {items});
    }
    return rows.summary();
  };
  const auto strict = operation("s", false);
  const auto loose = operation("other", true);
  const TypeUses uses{
      .views = {{&strict, strict.point->views.data()}, {&loose, loose.point->views.data()}}};
  std::vector<std::string> lines;
  for (const SequenceClaim& claim : inferTypeSequences(uses))
    if (claim.confident) lines.push_back(model::print(claim.holds));
  EXPECT_THAT(lines,
              ElementsAre("forall(k, 0, this->n - 1, this->items[k] <= this->items[k + 1])"));
}

TEST(Sequences, SaysWhatWasTooLong) {
  LoopRows rows = runningMaximum(3);
  rows.add({65, 1, 0, 0, 0}, {Numbers(65)});
  EXPECT_THAT(sequenceNotes(rows.summary()),
              ElementsAre(HasSubstr("a went unchecked in 1 sample")));
}

model::Elements elementsFrom(const Numbers& numbers) {
  model::Elements elements;
  for (const std::int64_t number : numbers) elements.emplace_back(Int{number});
  return elements;
}

RC_GTEST_PROP(Sequences, EveryClaimEvaluatesToTrueOnEveryRow, (std::uint32_t seed)) {
  const std::vector<Numbers> arrays = randomArrays(6, seed, 3);
  std::vector<std::map<std::string, model::Value>> states;
  LoopRows rows = loopOverArrays(true);
  for (std::size_t row = 0; row <= seed % 3; ++row) {
    const Numbers& a = arrays[2 * row];
    const Numbers& b = arrays[(2 * row) + 1];
    const Numbers scalars{std::ssize(a), seed % (std::ssize(a) + 1), b[0], a[0] & 1, std::ssize(b)};
    rows.add(scalars, {a, b});
    auto& state = states.emplace_back();
    for (std::size_t i = 0; i < scalars.size(); ++i)
      state[rows.point.columns[i].meaning.text()] = Int{scalars[i]};
    state["elements(a)"] = elementsFrom(a);
    state["elements(b)"] = elementsFrom(b);
  }
  for (const SequenceClaim& claim : claimsOn(rows)) {
    for (const auto& state : states) {
      const auto lookUp = [&](const model::Expr& part) -> std::optional<model::Value> {
        const auto found = state.find(model::print(part));
        return found == state.end() ? std::nullopt : std::optional(found->second);
      };
      if (claim.when && model::evaluateTruth(*claim.when, lookUp) == false) continue;
      RC_LOG() << model::print(claim.holds) << '\n';
      RC_ASSERT(model::evaluateTruth(claim.holds, lookUp).value_or(false));
    }
  }
}

} // namespace
} // namespace tacit::infer
