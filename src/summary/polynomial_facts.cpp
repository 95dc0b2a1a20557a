#include "summary/polynomial_facts.h"

#include "base/hash.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

namespace tacit::summary {
namespace {

using wire::Word;

constexpr std::size_t kMaxWitnesses = 2 * kMaxMonomials;
constexpr std::size_t kRecentPolynomialRows = 1024;
constexpr std::uint64_t kHashSeed = 0x243f6a8885a308d3;
constexpr int kBinaryPlaces = 8;
constexpr double kFixedPointScale = 1U << unsigned{kBinaryPlaces};
constexpr double kFixedPointLimit = 0x1p52;

Word fixedPointOf(Word bits, PolynomialFacts::Variable& variable) {
  const double scaled = std::bit_cast<double>(bits) * kFixedPointScale;
  if (std::isnan(scaled) || std::abs(scaled) > kFixedPointLimit || scaled != std::trunc(scaled)) {
    variable.inexact = true;
    return 0;
  }
  const auto word = static_cast<Word>(static_cast<std::int64_t>(scaled));
  variable.places = static_cast<std::uint8_t>(
      std::max<int>(variable.places, kBinaryPlaces - std::countr_zero(word)));
  return word;
}

} // namespace

PolynomialFacts::PolynomialFacts(const model::Point& point) {
  for (const model::ColumnId id : point.polynomialColumns) {
    if (id >= point.fixedColumns || variables_.size() == kMaxPolynomialVariables) continue;
    variables_.push_back({.column = id, .type = point.columns[id].type});
    needsExit_ = needsExit_ || point.columns[id].time == model::Column::Time::Exit;
  }
}

void PolynomialFacts::addBatch(const Word* rows, std::size_t width, std::size_t count,
                               bool unfinished, bool areMixtures) {
  if (variables_.empty() || (unfinished && needsExit_)) return;
  // The caller combines floats by their order, and not by their values.
  const auto isFloat = [](const Variable& variable) { return variable.type.isFloat(); };
  const std::optional<std::uint32_t> curved =
      areMixtures && space_ && std::ranges::none_of(variables_, isFloat) ? space_->curvedVariables()
                                                                         : std::nullopt;
  if (!hasWitnesses() || curved == 0)
    count_ += count;
  else if (curved)
    addMixtures(rows, width, count, *curved);
  else
    for (std::size_t row = 0; row < count; ++row) add({rows + (row * width), width}, unfinished);
}

/// A mixture keeps every linear equality. It keeps the others if its `curved` variables are those
/// of an earlier row, as they mostly are: such equalities tend to come from having few values.
void PolynomialFacts::addMixtures(const Word* rows, std::size_t width, std::size_t count,
                                  std::uint32_t curved) {
  std::array<model::ColumnId, kMaxPolynomialVariables> columns = {};
  std::size_t used = 0;
  for (std::size_t i = 0; i < variables_.size(); ++i)
    if (((curved >> i) & 1U) != 0) columns[used++] = variables_[i].column;
  const std::size_t rank = space_->rank();
  for (const Word* row = rows; count > 0; --count, row += width) {
    std::uint64_t hash = ~Word{curved} * kHashSeed;
    for (const model::ColumnId column : std::span(columns).first(used))
      hash = mixHash(hash, row[column]);
    // After news, other variables may be the curved ones.
    if (space_ && space_->rank() == rank && isRecent(hash))
      ++count_;
    else
      add({row, width}, false);
  }
}

bool PolynomialFacts::isRecent(std::uint64_t hash) {
  if (recent_.empty()) recent_.resize(kRecentPolynomialRows);
  return std::exchange(recent_[hash % kRecentPolynomialRows], hash) == hash && hash != 0;
}

void PolynomialFacts::observe(std::span<const Word> columns) {
  std::array<Word, kMaxPolynomialVariables> row; // NOLINT(*-member-init): filled as far as read
  for (std::size_t i = 0; i < variables_.size(); ++i) {
    const Word word = columns[variables_[i].column];
    row[i] = variables_[i].type.isFloat() ? fixedPointOf(word, variables_[i]) : word;
  }
  insert(std::span(row).first(variables_.size()));
}

void PolynomialFacts::insert(std::span<const Word> row) {
  std::uint64_t hash = kHashSeed;
  for (const Word word : row) hash = mixHash(hash, word);
  if (isRecent(hash)) return;

  if (!space_ && witnesses_.size() < kMaxWitnesses * row.size()) {
    witnesses_.insert(witnesses_.end(), row.begin(), row.end());
    return;
  }
  if (!space_) {
    space_.emplace(row.size(), affordableDegree(row.size()));
    const std::vector<Word> waiting = std::exchange(witnesses_, {});
    for (std::size_t start = 0; start < waiting.size(); start += row.size())
      keepIfNews(std::span(waiting).subspan(start, row.size()));
  }
  keepIfNews(row);
}

void PolynomialFacts::keepIfNews(std::span<const Word> row) {
  if (!space_) return;
  numbers_.resize(row.size());
  convert(row, numbers_);
  if (!space_->add(numbers_)) return;
  witnesses_.insert(witnesses_.end(), row.begin(), row.end());
  if (space_->empty()) exhaust();
}

void PolynomialFacts::convert(std::span<const Word> row, std::span<Modular> numbers) const {
  static const Modular unit = Modular(Int{1} << unsigned{kBinaryPlaces}).inverse();
  for (std::size_t i = 0; i < row.size(); ++i) {
    const model::Type& type = variables_[i].type;
    numbers[i] = type.isFloat() ? Modular(static_cast<std::int64_t>(row[i])) * unit
                                : Modular(type.decode(row[i]));
  }
}

void PolynomialFacts::exhaust() {
  exhausted_ = true;
  witnesses_ = std::vector<Word>();
  recent_ = std::vector<std::uint64_t>();
  space_.reset();
}

void PolynomialFacts::merge(const PolynomialFacts& other) {
  if (other.variables_.empty()) return;
  if (variables_.empty()) {
    *this = other;
    return;
  }
  count_ += other.count_;
  for (std::size_t i = 0; i < variables_.size(); ++i) {
    variables_[i].places = std::max(variables_[i].places, other.variables_[i].places);
    variables_[i].inexact = variables_[i].inexact || other.variables_[i].inexact;
  }
  if (gaveUp() || other.exhausted_) exhaust();
  if (&other == this) return;
  const std::size_t width = variables_.size();
  for (std::size_t start = 0; start < other.witnesses_.size() && !exhausted_; start += width)
    insert(std::span(other.witnesses_).subspan(start, width));
}

std::vector<std::vector<Modular>> PolynomialFacts::witnesses() const {
  std::vector<std::vector<Modular>> rows;
  const std::size_t width = variables_.size();
  for (std::size_t start = 0; start < witnesses_.size() && hasWitnesses(); start += width)
    convert(std::span(witnesses_).subspan(start, width), rows.emplace_back(width));
  return rows;
}

void PolynomialFacts::encode(ByteWriter& writer) const {
  writer.number(count_);
  if (count_ == 0) return;
  writer.number(hasWitnesses() ? witnesses_.size() / variables_.size() : 0);
  if (!hasWitnesses()) return;
  for (const Variable& variable : variables_) {
    writer.number(variable.places);
    writer.number(variable.inexact ? 1 : 0);
  }
  for (const Word word : witnesses_) writer.integer(static_cast<std::int64_t>(word));
}

PolynomialFacts PolynomialFacts::decode(ByteReader& reader, const model::Point& point) {
  PolynomialFacts facts(point);
  facts.count_ = reader.number(facts.variables_.empty() ? 0 : UINT64_MAX);
  if (facts.count_ == 0) return facts;
  facts.witnesses_.resize(reader.number(kMaxWitnesses) * facts.variables_.size());
  facts.exhausted_ = facts.witnesses_.empty();
  if (facts.exhausted_) return facts;
  for (Variable& variable : facts.variables_) {
    variable.places = static_cast<std::uint8_t>(reader.number(kBinaryPlaces));
    variable.inexact = reader.number(1) != 0;
  }
  for (Word& word : facts.witnesses_) word = static_cast<Word>(reader.integer());
  return facts;
}

} // namespace tacit::summary
