#include "summary/facts.h"

#include "model/body.h"
#include "summary/sample_screen.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <tuple>
#include <utility>

namespace tacit::summary {
namespace {

constexpr Word kSignBit = Word{1} << 63U;

bool hasValues(const ColumnFacts& column) { return column.min <= column.max; }

/// Makes the modulus divide the difference of two of the column's values.
void divideModulus(ColumnFacts& column, const model::Type& type, Int difference) {
  if (column.modulus == 1 || difference == 0) return;
  const auto modulus = static_cast<Word>(column.modulus);
  const auto step = static_cast<Word>(magnitude(difference));
  if (!type.isIntegral())
    column.modulus = 1;
  else if (modulus == 0 || step % modulus != 0)
    column.modulus = std::gcd(modulus, step);
}

void insertValue(std::vector<Int>& values, Int value) {
  if (values.empty()) return;
  const auto place = std::ranges::lower_bound(values, value);
  if (place != values.end() && *place == value) return;
  if (values.size() == kMaxValues)
    values = std::vector<Int>();
  else
    values.insert(place, value);
}

void noteValue(ColumnFacts& column, const model::Type& type, Int value) {
  if (type.isFloat() && value == kOrderedNan) {
    column.nanSeen = true;
    return;
  }
  if (hasValues(column)) {
    divideModulus(column, type, value - column.min);
    insertValue(column.values, value);
  } else {
    column.values = {value};
  }
  column.min = std::min(column.min, value);
  column.max = std::max(column.max, value);
  column.zeroSeen |= value == 0;
}

void mergeColumn(ColumnFacts& column, const model::Type& type, const ColumnFacts& other) {
  const bool nanSeen = column.nanSeen || other.nanSeen;
  if (!hasValues(column)) {
    column = other;
  } else if (hasValues(other)) {
    divideModulus(column, type, other.modulus);
    divideModulus(column, type, other.min - column.min);
    if (other.values.empty()) column.values = std::vector<Int>();
    for (const Int value : other.values) insertValue(column.values, value);
    column.min = std::min(column.min, other.min);
    column.max = std::max(column.max, other.max);
    column.zeroSeen |= other.zeroSeen;
  }
  column.nanSeen = nanSeen;
}

bool mayHold(const ColumnFacts& column, Int value) {
  if (value < column.min || value > column.max || (value == 0 && !column.zeroSeen)) return false;
  if (!column.values.empty()) return std::ranges::binary_search(column.values, value);
  return column.modulus <= 1 || (value - column.min) % column.modulus == 0;
}

Int signOf(Int value) { return Int{value > 0} - Int{value < 0}; }

void widen(PairFacts& pair, Int min, Int max, bool equalSeen) {
  pair.min = std::min(pair.min, min);
  pair.max = std::max(pair.max, max);
  pair.equalSeen |= equalSeen;
}

void notePair(PairFacts& pair, bool isFloat, Int left, Int right) {
  if (isFloat && (left == kOrderedNan || right == kOrderedNan)) {
    widen(pair, -1, 1, false);
    return;
  }
  const Int difference = isFloat ? signOf(left - right) : left - right;
  widen(pair, difference, difference, difference == 0);
}

PairFacts mirrored(const PairFacts& pair) {
  if (pair.min > pair.max) return {.left = pair.right, .right = pair.left};
  return {pair.right, pair.left, -pair.max, -pair.min, pair.equalSeen};
}

std::uint64_t placeOf(const PairFacts& pair) {
  return (std::uint64_t{pair.right} << 32U) | pair.left;
}

/// The range of the difference of two columns' numbers, when the hull or a constant gives it.
std::optional<PairFacts> rangeWithoutPair(const Facts& facts, std::uint32_t a, std::uint32_t b) {
  if (const std::optional<Int> fixed = facts.hull.difference(a, b))
    return PairFacts{a, b, *fixed, *fixed, *fixed == 0};
  const ColumnFacts& left = facts.columns[a];
  const ColumnFacts& right = facts.columns[b];
  if (left.min != left.max && right.min != right.max) return std::nullopt;
  return PairFacts{a, b, left.min - right.max, left.max - right.min,
                   left.min == left.max ? mayHold(right, left.min) : mayHold(left, right.min)};
}

std::optional<PairFacts> trackedPair(const Facts& facts, std::uint32_t a, std::uint32_t b) {
  const std::uint64_t wanted = placeOf({.left = std::min(a, b), .right = std::max(a, b)});
  const auto found = std::ranges::lower_bound(facts.pairs, wanted, {}, placeOf);
  if (found == facts.pairs.end() || placeOf(*found) != wanted) return std::nullopt;
  return a < b ? *found : mirrored(*found);
}

/// From a tracked pair of columns that move in step with `a` and `b`.
std::optional<PairFacts> rangeByCopies(const Facts& facts, std::uint32_t a, std::uint32_t b) {
  const bool isFloat = facts.types[a].isFloat();
  std::optional<PairFacts> found;
  const auto consider = [&](const PairFacts& tracked) {
    const std::optional<Int> leftShift = facts.hull.difference(a, tracked.left);
    if (!leftShift || facts.types[tracked.left].isFloat() != isFloat) return;
    const std::optional<Int> rightShift = facts.hull.difference(b, tracked.right);
    if (!rightShift) return;
    const Int shift = *leftShift - *rightShift;
    if (isFloat && shift != 0) return;
    const Int min = tracked.min + shift;
    const Int max = tracked.max + shift;
    const bool equalSeen = shift == 0 ? tracked.equalSeen : min <= 0 && max >= 0;
    if (!found || !equalSeen) found = PairFacts{a, b, min, max, equalSeen};
  };
  std::vector<std::uint32_t> copiesOfB;
  for (std::uint32_t right = 0; right < facts.columns.size(); ++right)
    if (facts.hull.difference(b, right)) copiesOfB.push_back(right);
  for (std::uint32_t left = 0; left < facts.columns.size(); ++left) {
    if (!facts.hull.difference(a, left)) continue;
    for (const std::uint32_t right : copiesOfB)
      if (const auto tracked = trackedPair(facts, left, right)) consider(*tracked);
  }
  return found;
}

std::optional<PairFacts> derivedPair(const Facts& facts, std::uint32_t a, std::uint32_t b) {
  const bool isFloat = facts.types[a].isFloat();
  if (facts.hull.rank() == 0 || isFloat != facts.types[b].isFloat()) return std::nullopt;
  if (facts.columns[a].nanSeen || facts.columns[b].nanSeen) return PairFacts{a, b, -1, 1, true};
  std::optional<PairFacts> pair = rangeWithoutPair(facts, a, b);
  if (!pair) return rangeByCopies(facts, a, b);
  if (isFloat) pair = PairFacts{a, b, signOf(pair->min), signOf(pair->max), pair->equalSeen};
  return pair;
}

std::vector<PairFacts> mergedPairs(const Facts& first, const Facts& second) {
  std::vector<PairFacts> result;
  result.reserve(first.pairs.size());
  const auto keep = [&](const PairFacts& pair, const std::optional<PairFacts>& other) {
    if (other) widen(result.emplace_back(pair), other->min, other->max, other->equalSeen);
  };
  auto a = first.pairs.begin();
  auto b = second.pairs.begin();
  while (a != first.pairs.end() || b != second.pairs.end()) {
    if (b == second.pairs.end() || (a != first.pairs.end() && placeOf(*a) < placeOf(*b))) {
      keep(*a, derivedPair(second, a->left, a->right));
      ++a;
    } else if (a == first.pairs.end() || placeOf(*b) < placeOf(*a)) {
      keep(*b, derivedPair(first, b->left, b->right));
      ++b;
    } else {
      keep(*a++, *b++);
    }
  }
  return result;
}

/// The sample to fill in for a row with this key, or null if the row is not wanted.
std::vector<Word>* admitSample(Facts& facts, const SampleKey& key) {
  if (!isBetterSample(key, facts.sampleKeys)) return nullptr;
  std::vector<SampleKey>& keys = facts.sampleKeys;
  const auto place = std::ranges::lower_bound(keys, key.identity, {}, &SampleKey::identity);
  const auto index = place - keys.begin();
  if (place != keys.end() && place->identity == key.identity) {
    *place = key;
    return &facts.samples[index];
  }
  std::vector<Word> reused;
  if (keys.size() == kMaxSamples) {
    reused = std::move(facts.samples.back());
    facts.samples.pop_back();
    keys.pop_back();
  }
  keys.insert(keys.begin() + index, key);
  return &*facts.samples.insert(facts.samples.begin() + index, std::move(reused));
}

bool holdsOn(const Extremum& extremum, bool isFloat, std::span<const Int> row) {
  const auto [low, high] = std::minmax(row[extremum.left], row[extremum.right]);
  return row[extremum.result] == (extremum.isMax ? high : low) && !(isFloat && high == kOrderedNan);
}

/// For each column of a projected `Facts`, the positions where it appears.
class Appearances {
public:
  Appearances(std::size_t width, std::span<const std::uint32_t> positions)
      : first_(width, model::kNone), next_(positions.size()) {
    for (auto i = static_cast<std::uint32_t>(positions.size()); i-- > 0;)
      next_[i] = std::exchange(first_[positions[i]], i);
  }

  template <typename Visit>
  void forEach(std::uint32_t column, const Visit& visit) const {
    for (std::uint32_t i = first_[column]; i != model::kNone; i = next_[i]) visit(i);
  }

private:
  std::vector<std::uint32_t> first_;
  std::vector<std::uint32_t> next_;
};

void projectRelations(const Facts& facts, std::span<const std::uint32_t> positions, Facts& result) {
  const Appearances places(facts.columns.size(), positions);
  for (const PairFacts& pair : facts.pairs)
    places.forEach(pair.left, [&](std::uint32_t left) {
      places.forEach(pair.right, [&](std::uint32_t right) {
        const PairFacts moved{left, right, pair.min, pair.max, pair.equalSeen};
        result.pairs.push_back(left < right ? moved : mirrored(moved));
      });
    });
  if (!std::ranges::is_sorted(result.pairs, {}, placeOf))
    std::ranges::sort(result.pairs, {}, placeOf);

  for (const Extremum& extremum : facts.extrema)
    places.forEach(extremum.result, [&](std::uint32_t output) {
      places.forEach(extremum.left, [&](std::uint32_t a) {
        places.forEach(extremum.right, [&](std::uint32_t b) {
          result.extrema.push_back({output, std::min(a, b), std::max(a, b), extremum.isMax});
        });
      });
    });
  std::ranges::sort(result.extrema);
}

} // namespace

Int orderedFloat(double value) {
  const auto bits = std::bit_cast<Word>(value);
  return (bits & kSignBit) == 0 ? Int{bits} : -Int{bits & ~kSignBit};
}

double floatOfOrdered(Int ordered) {
  return std::bit_cast<double>(static_cast<Word>(magnitude(ordered)) |
                               (ordered < 0 ? kSignBit : 0));
}

Int numberOf(const model::Type& type, Word word) {
  if (!type.isFloat()) return type.decode(word);
  const auto value = std::bit_cast<double>(word);
  return std::isnan(value) ? kOrderedNan : orderedFloat(value);
}

std::optional<PairFacts> Facts::pair(std::uint32_t a, std::uint32_t b) const {
  const std::optional<PairFacts> tracked = trackedPair(*this, a, b);
  return tracked ? tracked : derivedPair(*this, a, b);
}

void Facts::note(std::span<const Int> row) {
  for (std::size_t i = 0; i < row.size(); ++i)
    if (row[i] != columns[i].min) noteValue(columns[i], types[i], row[i]);
  for (PairFacts& pair : pairs)
    notePair(pair, types[pair.left].isFloat(), row[pair.left], row[pair.right]);
  std::erase_if(extrema, [&](const Extremum& extremum) {
    return !holdsOn(extremum, types[extremum.result].isFloat(), row);
  });
  hull.add(row);
  if (!isCut) offerSample(row, sampleKeyOf(types, row));
}

void Facts::offerSample(std::span<const Int> row, const SampleKey& key) {
  std::vector<Word>* sample = admitSample(*this, key);
  if (sample == nullptr) return;
  sample->resize(types.size());
  for (std::size_t i = 0; i < types.size(); ++i)
    (*sample)[i] = types[i].isFloat() ? std::bit_cast<Word>(floatOfOrdered(row[i]))
                                      : static_cast<Word>(row[i]);
}

Facts Facts::project(std::span<const std::uint32_t> positions) const {
  Facts result{.count = count, .hull = hull.project(positions)};
  result.types.reserve(positions.size());
  result.columns.reserve(positions.size());
  for (const std::uint32_t position : positions) {
    result.types.push_back(types[position]);
    result.columns.push_back(columns[position]);
  }
  projectRelations(*this, positions, result);
  std::vector<Int> row(positions.size());
  for (const std::vector<Word>& sample : samples) {
    for (std::size_t i = 0; i < row.size(); ++i)
      row[i] = numberOf(result.types[i], sample[positions[i]]);
    result.offerSample(row, sampleKeyOf(result.types, row));
  }
  return result;
}

void Facts::cut(std::size_t width) {
  isCut = true;
  if (width == types.size()) return;
  std::vector<std::uint32_t> prefix(width);
  std::iota(prefix.begin(), prefix.end(), 0);
  std::vector<std::vector<Word>> rows = std::exchange(samples, {});
  Facts shorter = project(prefix);
  for (std::vector<Word>& row : rows) row.resize(width);
  shorter.samples = std::move(rows);
  shorter.sampleKeys = std::move(sampleKeys);
  shorter.isCut = true;
  *this = std::move(shorter);
}

void Facts::merge(const Facts& other) {
  if (other.count == 0) return;
  if (count == 0) {
    *this = other;
    return;
  }
  count += other.count;
  isCut |= other.isCut;
  // First, since a pair may have to be derived from the columns and the hull as they were.
  pairs = mergedPairs(*this, other);
  for (std::size_t i = 0; i < columns.size(); ++i)
    mergeColumn(columns[i], types[i], other.columns[i]);
  std::erase_if(extrema, [&](const Extremum& extremum) {
    return !std::ranges::binary_search(other.extrema, extremum);
  });
  hull.merge(other.hull);
  for (std::size_t i = 0; i < other.samples.size(); ++i)
    if (std::vector<Word>* sample = admitSample(*this, other.sampleKeys[i]))
      *sample = other.samples[i];
}

bool operator==(const Facts& a, const Facts& b) {
  return std::tie(a.count, a.columns, a.pairs, a.extrema, a.hull, a.samples) ==
         std::tie(b.count, b.columns, b.pairs, b.extrema, b.hull, b.samples);
}

} // namespace tacit::summary
