#include "summary/screen.h"

#include <algorithm>
#include <array>
#include <bit>

namespace tacit::summary {
namespace {

constexpr RowSet onlyRow(std::size_t row) { return RowSet{1} << row; }
constexpr std::size_t lastRowOf(RowSet rows) { return std::bit_width(rows) - 1; }
constexpr Word wordOf(Int value) { return static_cast<Word>(value); }

/// Added to a column's word, this gives the distance from the lowest number that it can stand for.
Word biasOf(const model::Type& type) {
  return type.isFloat() || (type.isSigned && !type.isPointer()) ? Word{1} << 63U : 0;
}

template <typename Test>
RowSet rowsAmong(RowSet rows, const Test& test) {
  RowSet found = 0;
  for (; rows != 0; rows &= rows - 1) {
    const auto row = static_cast<std::size_t>(std::countr_zero(rows));
    found |= static_cast<RowSet>(test(row)) << row;
  }
  return found;
}

} // namespace

class Screen::Batch {
public:
  Batch(Screen& screen, Facts& facts, ScreenState& state, const Word* rows, std::size_t count)
      : screen_(screen), kernels_(*screen.kernels_), columns_(screen.columns_.data() + 1),
        facts_(facts), state_(state), plan_(state.plan), rows_(rows),
        open_(~RowSet{0} >> (kBatchRows - count)) {}

  void run() {
    if (facts_.hull.rank() == 0) noteUntilHullSettles(open_);
    while (open_ != 0 && !screenOnce()) {
    }
  }

  /// Says whether that was all the news.
  bool runQuickly() {
    Watch& watch = state_.watch;
    if (!watch.admits(kernels_, rows_, columns_)) return false;
    for (const std::uint32_t index : watch.otherPairs())
      if ((newDifferences(facts_.pairs[index]) | newEquals(facts_.pairs[index])) != 0) return false;
    for (const Extremum& extremum : watch.extrema())
      if (breaches(extremum) != 0) return false;
    return brokenEquations(screenSamples(state_.hasher)) == 0 && plan_.rank == facts_.hull.rank();
  }

  void updatePlan() {
    if (plan_.rank != facts_.hull.rank() ||
        !std::ranges::all_of(plan_.smallEquations,
                             [&](const auto& equation) { return cannotWrap(equation, facts_); }))
      plan_ = ScreenPlan(facts_);
  }

private:
  /// Says whether the plan held, so that no row is left with news.
  bool screenOnce() {
    if (plan_.rank != facts_.hull.rank()) plan_ = ScreenPlan(facts_);
    if (noteUntilHullSettles(strayingFollowers())) return false;
    screenColumns();
    // A follower that wrapped round shows only now, on one of the rows at its leader's ends.
    if (plan_.rank != facts_.hull.rank()) return false;
    updatePlan();
    const RowSet repeated = screenSamples(RowHasher(facts_, plan_));
    if (noteUntilHullSettles(brokenEquations(repeated))) return false;
    for (const ScreenPlan::Pair& pair : plan_.pairs) screenPair(pair);
    screenExtrema();
    return true;
  }

  void note(std::size_t row) {
    open_ &= ~onlyRow(row);
    screen_.noteRow(facts_, rows_ + (row * strideOf(facts_.types.size())));
  }

  /// The last row first, since that of a counter makes the earlier ones old news.
  template <typename Test>
  void noteWhile(const Test& news) {
    while (const RowSet rows = news() & open_) note(lastRowOf(rows));
  }

  /// Says whether there were any such rows.
  bool noteUntilHullSettles(RowSet rows) {
    constexpr int kPatience = 3;
    rows &= open_;
    const bool any = rows != 0;
    for (int quiet = 0; rows != 0 && quiet < kPatience; rows &= open_) {
      const std::size_t rank = facts_.hull.rank();
      note(lastRowOf(rows));
      quiet = facts_.hull.rank() == rank ? quiet + 1 : 0;
    }
    return any;
  }

  Int numberAt(std::uint32_t column, std::size_t row) const {
    const Word bias = biasOf(facts_.types[column]);
    return Int{columns_[column].words[row] + bias} - bias;
  }

  RowSet equalRows(const BatchColumn& left, const BatchColumn& right) const {
    return kernels_.outside(left, right, 1, UINT64_MAX - 1);
  }

  RowSet strayingFollowers() const {
    RowSet rows = 0;
    for (const ScreenPlan::Follower& constant : plan_.constants)
      rows |= kernels_.outside(columns_[constant.column], kZeros, constant.shift, 0);
    for (const ScreenPlan::Follower& follower : plan_.followers)
      rows |=
          kernels_.outside(columns_[follower.column], columns_[follower.leader], follower.shift, 0);
    return rows;
  }

  RowSet newValues(std::uint32_t column) const {
    const ColumnFacts& known = facts_.columns[column];
    const BatchColumn& words = columns_[column];
    const Word span = wordOf(known.max - known.min);
    RowSet rows = 0;
    if (!known.values.empty() && known.values.size() <= span) {
      std::array<Word, kMaxValues> values = {};
      std::ranges::transform(known.values, values.begin(), wordOf);
      rows = kernels_.notAmong(words, values.data(), known.values.size());
    } else {
      rows = kernels_.outside(words, kZeros, wordOf(known.min), span);
      if (known.modulus > 1)
        rows |= kernels_.notMultiple(words, wordOf(known.min), wordOf(known.modulus));
    }
    if (known.nanSeen) rows &= kernels_.outside(words, kZeros, wordOf(kOrderedNan), 0);
    return rows;
  }

  void screenColumns() {
    for (const std::uint32_t column : plan_.leaders) noteWhile([&] { return newValues(column); });
    for (const Weighted& number : plan_.hashedNumbers) {
      const ColumnFacts& known = facts_.columns[number.column];
      noteWhile([&] {
        const bool mayBeZero = !known.zeroSeen && known.min < 0 && known.max > 0;
        return mayBeZero ? equalRows(columns_[number.column], kZeros) : 0;
      });
    }
  }

  /// `repeated` rows have been seen before.
  RowSet brokenEquations(RowSet repeated) const {
    const RowSet doubtful = open_ & ~repeated;
    if (doubtful == 0) return 0;
    RowSet rows = plan_.largeEquations.empty() ? 0 : brokenLargeEquations(doubtful);
    BatchColumn sum;
    for (const ScreenPlan::SmallEquation& equation : plan_.smallEquations) {
      const BatchColumn* total = &kZeros;
      for (const Weighted& term : equation.terms) {
        kernels_.addWeighted(*total, columns_[term.column], term.weight, sum);
        total = &sum;
      }
      rows |= kernels_.outside(*total, kZeros, equation.sum, 0);
    }
    return rows;
  }

  RowSet brokenLargeEquations(RowSet doubtful) const {
    // A weight has 62 bits, so the halves of all the products add up without overflow.
    std::array<UInt, kBatchRows> lows = {};
    std::array<UInt, kBatchRows> highs = {};
    field::Residue expected = 0;
    for (const auto& [column, weight] : plan_.largeEquations) {
      const Word bias = biasOf(facts_.types[column]);
      expected = field::add(
          expected, field::multiply(weight, field::of(facts_.hull.origin()[column] + bias)));
      for (std::size_t row = 0; row < kBatchRows; ++row) {
        const UInt product = UInt{columns_[column].words[row] + bias} * weight;
        lows[row] += static_cast<Word>(product);
        highs[row] += product >> 64U;
      }
    }
    constexpr field::Residue kWordSize = field::reduce(UInt{1} << 64U);
    return rowsAmong(doubtful, [&](std::size_t row) {
      return field::reduce((UInt{field::reduce(highs[row])} * kWordSize) + lows[row]) != expected;
    });
  }

  RowSet newDifferences(const PairFacts& pair) const {
    const BatchColumn& left = columns_[pair.left];
    const BatchColumn& right = columns_[pair.right];
    if (facts_.types[pair.left].isFloat())
      return (pair.min < 0 ? 0 : kernels_.less(left, right)) |
             (pair.max > 0 ? 0 : kernels_.less(right, left));
    const ColumnFacts& a = facts_.columns[pair.left];
    const ColumnFacts& b = facts_.columns[pair.right];
    if ((a.max - a.min) + (b.max - b.min) <= UINT64_MAX)
      return kernels_.outside(left, right, wordOf(pair.min), wordOf(pair.max - pair.min));
    return rowsAmong(open_, [&](std::size_t row) {
      const Int difference = numberAt(pair.left, row) - numberAt(pair.right, row);
      return difference < pair.min || difference > pair.max;
    });
  }

  RowSet newEquals(const PairFacts& pair) const {
    // The range of floats is that of a sign, so equality can lie beyond it unnoticed.
    const bool isBeyond = (pair.min > 0 || pair.max < 0) && !facts_.types[pair.left].isFloat();
    return pair.equalSeen || isBeyond ? 0 : equalRows(columns_[pair.left], columns_[pair.right]);
  }

  void screenPair(const ScreenPlan::Pair& planned) {
    const PairFacts& pair = facts_.pairs[planned.index];
    if (planned.testRange) noteWhile([&] { return newDifferences(pair); });
    noteWhile([&] { return newEquals(pair); });
  }

  RowSet breaches(const Extremum& extremum) const {
    return rowsAmong(open_, [&](std::size_t row) {
      const Int left = numberAt(extremum.left, row);
      const Int right = numberAt(extremum.right, row);
      return numberAt(extremum.result, row) != ((left > right) == extremum.isMax ? left : right);
    });
  }

  void screenExtrema() {
    for (std::size_t i = 0; i < facts_.extrema.size();) {
      const RowSet rows = needsTest(facts_.extrema[i], facts_) ? breaches(facts_.extrema[i]) : 0;
      if (rows != 0) note(lastRowOf(rows));
      i = rows != 0 ? 0 : i + 1;
    }
  }

  /// Gives rows that were samples already, if there are any.
  RowSet screenSamples(const RowHasher& hasher) {
    if (facts_.isCut) return 0;
    if (!state_.samples) state_.samples = std::make_unique<SampleIndex>(facts_.sampleKeys);
    SampleIndex& index = *state_.samples;
    BatchColumn identities;
    hasher.hashIdentities(kernels_, columns_, identities);
    const RowSet candidates = open_ & index.candidates(kernels_, identities);
    if (candidates == 0) return 0;
    BatchColumn addresses;
    hasher.hashAddresses(kernels_, columns_, addresses);
    const auto [doubtful, repeated] = index.lookUp(candidates, identities, addresses);
    if (doubtful == 0) return repeated;
    for (RowSet rows = doubtful; rows != 0; rows ^= onlyRow(lastRowOf(rows))) {
      const std::size_t row = lastRowOf(rows);
      if (isBetterSample({identities.words[row], addresses.words[row]}, facts_.sampleKeys))
        note(row);
    }
    index = SampleIndex(facts_.sampleKeys);
    return repeated;
  }

  Screen& screen_;
  const Kernels& kernels_;
  const BatchColumn* columns_;
  Facts& facts_;
  ScreenState& state_;
  ScreenPlan& plan_;
  const Word* rows_;
  /// The rows that have not been noted.
  RowSet open_;
};

void Screen::noteBatch(Facts& facts, ScreenState& state, const Word* rows, std::size_t count) {
  const std::size_t stride = strideOf(facts.types.size());
  if (columns_.size() <= stride) columns_.resize(1 + stride);
  BatchColumn* columns = columns_.data() + 1;
  state.watch.prefetch();
  __builtin_prefetch(state.samples.get());
  kernels_->transpose(rows, stride, columns);
  for (const std::uint32_t column : state.floats) kernels_->orderFloats(columns[column]);
  const bool isWhole = count == kBatchRows;
  if (isWhole && Batch(*this, facts, state, rows, count).runQuickly()) return;
  settle(facts, state);
  Batch batch(*this, facts, state, rows, count);
  batch.run();
  if (!isWhole) return;
  batch.updatePlan();
  state.watch = Watch(facts, state.plan);
  state.hasher = RowHasher(facts, state.plan);
}

void Screen::settle(Facts& facts, ScreenState& state) {
  const std::span<const Word> witnesses = state.watch.witnesses();
  for (std::size_t at = 0; at < witnesses.size(); at += facts.types.size())
    noteRow(facts, &witnesses[at]);
  state.watch = {};
}

void Screen::noteRow(Facts& facts, const Word* row) {
  numbers_.resize(facts.types.size());
  for (std::size_t i = 0; i < numbers_.size(); ++i) numbers_[i] = numberOf(facts.types[i], row[i]);
  facts.note(numbers_);
}

} // namespace tacit::summary
