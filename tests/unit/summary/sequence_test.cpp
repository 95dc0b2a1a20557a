#include "summary/sequence_observer.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <cstring>
#include <random>

namespace tacit::summary {
namespace {

using With = SequenceCandidate::With;

/// A loop over `short a[n]` with an index `i` and a value `x`.
struct ArrayLoop {
  static constexpr model::ColumnId kLength = 0;
  static constexpr model::ColumnId kIndex = 1;

  struct Row {
    std::vector<std::int16_t> a;
    std::int64_t i = 0;
    std::int64_t x = 0;
  };

  static model::Point describe() {
    model::Point point{.kind = model::Point::Kind::Loop, .fixedColumns = 3};
    point.columns = {{.comparability = 0}, {.comparability = 0}, {.comparability = 1}};
    point.sequences = {{.length = kLength,
                        .absentBit = 0,
                        .element = {.bits = 16},
                        .width = 2,
                        .elementComparability = 1,
                        .indexComparability = 0}};
    return point;
  }

  static std::vector<wire::Word> wordsOf(const Row& row) {
    std::vector<wire::Word> words{row.a.size(), static_cast<wire::Word>(row.i),
                                  static_cast<wire::Word>(row.x), 0xbad}; // One path column.
    if (row.a.empty() || row.a.size() > wire::kMaxSequenceLength) return words;
    words.resize(4 + ((row.a.size() + 3) / 4), ~wire::Word{0});
    std::memcpy(&words[4], row.a.data(), row.a.size() * 2);
    return words;
  }

  SequenceFacts fold(std::span<const Row> rows, wire::Word key = 0) const {
    SequenceObserver observer(point, plan, {&key, 1});
    for (const Row& row : rows) EXPECT_TRUE(observer.add(wordsOf(row)));
    return observer.facts();
  }

  Outcomes outcomes(const std::vector<Row>& rows, IndexBound from, IndexBound to, With with) const {
    const auto found = std::ranges::find_if(plan.candidates, [&](const SequenceCandidate& c) {
      return c.from == from && c.to == to && c.with == with;
    });
    return fold(rows).cases[0].at(found - plan.candidates.begin());
  }
  Outcomes prefixAgainstValue(const std::vector<Row>& rows) const {
    return outcomes(rows, {}, {kIndex}, With::Column);
  }

  model::Point point = describe();
  SequencePlan plan{point};
};

std::vector<ArrayLoop::Row> randomArrayRows(std::uint32_t seed) {
  std::mt19937 random(seed);
  const auto small = [&] { return static_cast<std::int16_t>((random() % 5) - 2); };
  std::vector<ArrayLoop::Row> rows(1 + (random() % 6));
  for (ArrayLoop::Row& row : rows) {
    row.a.resize(random() % 6);
    std::ranges::generate(row.a, small);
    row.i = static_cast<std::int64_t>(random() % (row.a.size() + 1));
    row.x = small();
  }
  return rows;
}

TEST(Sequences, AnEmptyRangeSupportsNothingAndHasNoMember) {
  const ArrayLoop loop;
  EXPECT_EQ(loop.prefixAgainstValue({{{-4, 7, 9}, 2, 7}}),
            (Outcomes{Outcomes::kLess | Outcomes::kEqual, 1}));
  EXPECT_EQ(loop.prefixAgainstValue({{{-4, 7, 9}, 2, 7}, {{5}, 0, 1}}),
            (Outcomes{Outcomes::kLess | Outcomes::kEqual | Outcomes::kMissing, 1}));
}

TEST(Sequences, ARangeBeyondTheEndFalsifies) {
  EXPECT_TRUE(ArrayLoop().prefixAgainstValue({{{1, 1}, 3, 1}}).dead());
}

TEST(Sequences, NeighboursAreComparedWithinTheRangeAlone) {
  const ArrayLoop loop;
  const std::vector<ArrayLoop::Row> rows{{{1, 2, 3, 0}, 3}};
  EXPECT_EQ(loop.outcomes(rows, {}, {ArrayLoop::kIndex}, With::Successor).seen &
                Outcomes::kAnyOrder,
            Outcomes::kLess);
  EXPECT_EQ(loop.outcomes(rows, {}, {ArrayLoop::kLength}, With::Successor).seen &
                Outcomes::kAnyOrder,
            Outcomes::kLess | Outcomes::kGreater);
}

TEST(Sequences, AbsentAndLongOnesAreUnchecked) {
  const ArrayLoop loop;
  const std::vector<ArrayLoop::Row> rows{{std::vector<std::int16_t>(65, 9), 3, 0}, {{1}, 1, 1}};
  EXPECT_EQ(loop.prefixAgainstValue(rows), (Outcomes{Outcomes::kEqual, 1}));
  EXPECT_EQ(loop.fold(rows).contents[0].tooLong, 1U);
  EXPECT_EQ(loop.fold(rows, 1).contents[0], ContentFacts{});
}

TEST(Sequences, RefusesARowThatIsShorterThanItsTail) {
  const ArrayLoop loop;
  const wire::Word key = 0;
  EXPECT_FALSE(
      SequenceObserver(loop.point, loop.plan, {&key, 1}).add(std::vector<wire::Word>{40, 0, 0, 0}));
}

TEST(Sequences, GivesUpOnTheTotalOfElements) {
  // This length is charged a power of two, so that doubling meets the limit exactly.
  const std::vector<ArrayLoop::Row> rows{{std::vector<std::int16_t>(32, 1)}};
  SequenceFacts facts = ArrayLoop().fold(rows);
  while (facts.scanned < kMaxScannedElements) facts.merge(SequenceFacts(facts));
  EXPECT_FALSE(facts.gaveUp());
  facts.merge(SequenceFacts(facts));
  EXPECT_TRUE(facts.gaveUp());
  EXPECT_TRUE(facts.cases[0].empty());
}

RC_GTEST_PROP(Sequences, AgreeWithComparingEveryElement, (std::uint32_t seed)) {
  const auto rows = randomArrayRows(seed);
  unsigned seen = 0;
  for (const ArrayLoop::Row& row : rows) {
    const auto prefix = std::span(row.a).first(row.i);
    if (std::ranges::any_of(prefix, [&](int item) { return item < row.x; }))
      seen |= Outcomes::kLess;
    if (std::ranges::any_of(prefix, [&](int item) { return item > row.x; }))
      seen |= Outcomes::kGreater;
    seen |= std::ranges::count(prefix, row.x) != 0 ? Outcomes::kEqual : Outcomes::kMissing;
  }
  RC_ASSERT(ArrayLoop().prefixAgainstValue(rows).seen == seen);
}

/// A loop over two sequences of any types, with an index and a value.
class TwoSequences {
public:
  explicit TwoSequences(std::uint32_t seed) : random_(seed) {
    point_.columns = {
        {.comparability = 0}, {.comparability = 0}, {.comparability = 0}, {.comparability = 1}};
    const bool areTexts = random_() % 4 == 0;
    for (const model::ColumnId length : {0U, 1U}) {
      const auto width = static_cast<std::uint8_t>(areTexts ? 1 : 1U << (random_() % 4));
      point_.sequences.push_back(
          {.kind = areTexts ? model::Sequence::Kind::String : model::Sequence::Kind::Array,
           .length = length,
           .element = {.bits = static_cast<std::uint8_t>(8 * width),
                       .isSigned = random_() % 2 == 0},
           .width = width,
           .elementComparability = 1,
           .indexComparability = 0});
    }
  }

  const model::Point& point() const { return point_; }

  /// Makes up the next row, which often keeps a sequence of the last.
  std::vector<wire::Word> next() {
    for (std::size_t i = 0; i < 2; ++i)
      if (random_() % 2 == 0) invent(i);
    fixed_ = {Int{elements_[0].size()}, Int{elements_[1].size()},
              Int{random_() % (elements_[0].size() + 2)}, Int{random_() % 4} - 1};
    std::vector<wire::Word> words(fixed_.begin(), fixed_.end());
    for (std::size_t i = 0; i < 2; ++i) {
      const std::size_t width = point_.sequences[i].width;
      const std::size_t start = words.size();
      if (isPresent(i)) words.resize(start + (((elements_[i].size() * width) + 7) / 8));
      for (std::size_t k = 0; isPresent(i) && k < elements_[i].size(); ++k)
        std::memcpy(reinterpret_cast<char*>(&words[start]) + (k * width), &elements_[i][k], width);
    }
    return words;
  }

  /// How the candidate comes out on that row, by its definition.
  Outcomes outcomesOf(const SequenceCandidate& c) const {
    if (!isPresent(c.sequence) || (c.withSequence() && !isPresent(c.other))) return {};
    if (c.with == With::Text) return textOutcomes();
    const std::vector<Int>& a = elements_[c.sequence];
    const Int from = positionOf(c.from);
    const Int to = positionOf(c.to);
    if (from < to && (from < 0 || to > Int{a.size()})) return {Outcomes::kDead};
    Outcomes outcomes;
    for (Int k = from; k < (c.with == With::Successor ? to - 1 : to); ++k) {
      const std::optional<Int> partner = partnerOf(c, static_cast<std::size_t>(k));
      if (!partner) return {Outcomes::kDead};
      outcomes = {outcomes.seen | orderOf(a[static_cast<std::size_t>(k)], *partner), 1};
    }
    if (c.with != With::Column || c.isSingle() || (outcomes.seen & Outcomes::kEqual) == 0)
      outcomes.seen |= Outcomes::kMissing;
    return outcomes;
  }

private:
  template <typename Value>
  static unsigned orderOf(const Value& a, const Value& b) {
    return a == b ? Outcomes::kEqual : a < b ? Outcomes::kLess : Outcomes::kGreater;
  }

  bool isPresent(std::size_t i) const { return elements_[i].size() <= wire::kMaxSequenceLength; }
  Int positionOf(IndexBound bound) const {
    return (bound.column == model::kNone ? 0 : fixed_[bound.column]) + bound.offset;
  }

  void invent(std::size_t i) {
    const model::Type& type = point_.sequences[i].element;
    const std::array<Int, 6> values = {1, 2, 1, type.highest(), type.lowest(), 0};
    const std::size_t kinds = 1 + (random_() % values.size());
    elements_[i].resize(random_() % 4 == 0 ? 62 + (random_() % 4) : random_() % 4);
    for (Int& element : elements_[i]) element = values[random_() % kinds];
  }

  std::optional<Int> partnerOf(const SequenceCandidate& c, std::size_t k) const {
    const std::vector<Int>& a = elements_[c.sequence];
    if (c.with == With::Constant) return c.constant.value();
    if (c.with == With::Column) return fixed_[c.other];
    if (c.with == With::Successor) return a[k + 1];
    const std::vector<Int>& b = elements_[c.other];
    const std::size_t at = c.with == With::Same ? k
                           : c.with == With::End
                               ? k + b.size() - a.size()
                               : (c.with == With::ReversedHead ? a : b).size() - 1 - k;
    return at < b.size() ? std::optional(b[at]) : std::nullopt;
  }

  /// Of the second sequence against the first.
  Outcomes textOutcomes() const {
    std::array<std::vector<unsigned char>, 2> texts;
    for (std::size_t i = 0; i < 2; ++i) {
      texts[i].assign(elements_[i].begin(), elements_[i].end());
      if (std::ranges::count(texts[i], 0) != 0) return {Outcomes::kDead};
    }
    return {orderOf(texts[1], texts[0]) | Outcomes::kMissing, 1};
  }

  std::mt19937 random_;
  model::Point point_{.kind = model::Point::Kind::Loop, .fixedColumns = 4};
  std::array<std::vector<Int>, 2> elements_;
  std::array<Int, 4> fixed_ = {};
};

RC_GTEST_PROP(Sequences, EveryCandidateAgreesWithItsDefinition, (std::uint32_t seed)) {
  TwoSequences loop(seed);
  const SequencePlan plan(loop.point());
  const wire::Word key = 0;
  SequenceObserver observer(loop.point(), plan, {&key, 1});
  std::vector<Outcomes> expected(plan.candidates.size());
  for (std::uint32_t row = 0; row <= (seed % 8 == 0 ? 80 : seed % 4); ++row) {
    RC_ASSERT(observer.add(loop.next()));
    for (std::size_t i = 0; i < expected.size(); ++i)
      expected[i].merge(loop.outcomesOf(plan.candidates[i]));
  }
  std::vector<Outcomes> found = observer.facts().cases[0];
  found.resize(expected.size());
  RC_ASSERT(found == expected);
}

RC_GTEST_PROP(Sequences, CountRepeatedRowsAsIfEachWereTested, (std::uint32_t seed)) {
  const ArrayLoop loop;
  const auto kinds = randomArrayRows(seed);
  std::vector<SequenceFacts> alone;
  alone.reserve(kinds.size());
  for (const ArrayLoop::Row& row : kinds) alone.push_back(loop.fold({&row, 1}));
  std::mt19937 random(seed);
  std::vector<ArrayLoop::Row> rows;
  SequenceFacts expected;
  while (rows.size() < 1500) {
    const std::size_t kind = random() % kinds.size();
    rows.push_back(kinds[kind]);
    expected.merge(alone[kind]);
  }
  RC_ASSERT(loop.fold(rows) == expected);
}

RC_GTEST_PROP(Sequences, AreTheSameHoweverRowsAreOrderedSplitAndStored, (std::uint32_t seed)) {
  const ArrayLoop loop;
  auto rows = randomArrayRows(seed);
  const SequenceFacts expected = loop.fold(rows);
  std::ranges::shuffle(rows, std::mt19937(seed));
  const std::size_t cut = seed % rows.size();
  SequenceFacts merged = loop.fold(std::span(rows).first(cut));
  merged.merge(loop.fold(std::span(rows).subspan(cut)));

  ByteWriter writer;
  merged.encode(writer);
  ByteReader reader(writer.bytes());
  RC_ASSERT(SequenceFacts::decode(reader, loop.point) == expected);
}

} // namespace
} // namespace tacit::summary
