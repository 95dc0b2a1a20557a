#include "summary/hull.h"

#include "base/error.h"

#include <algorithm>
#include <numeric>

namespace tacit::summary {
namespace {

using field::Residue;

/// Keeps the constant of an equation far inside 128 bits.
constexpr Int kMaxCoefficient = Int{1} << 44U;
constexpr Int kMaxDenominator = Int{1} << 34U;

/// Appends `terms - scale * others`, in order of column.
void appendDifference(std::vector<Hull::Term>& out, std::span<const Hull::Term> terms,
                      Residue scale, std::span<const Hull::Term> others) {
  auto term = terms.begin();
  for (const Hull::Term& other : others) {
    while (term != terms.end() && term->column < other.column) out.push_back(*term++);
    const Residue own = term != terms.end() && term->column == other.column ? term++->factor : 0;
    const Residue factor = field::subtract(own, field::multiply(scale, other.factor));
    if (factor != 0) out.push_back({other.column, factor});
  }
  out.insert(out.end(), term, terms.end());
}

/// Rewrites a hull's free columns, one at a time, in terms of the columns of a projection.
class ChangeOfBasis {
public:
  explicit ChangeOfBasis(const Hull& hull)
      : size_(hull.rank() - 1), slotOf_(hull.width()), matrix_(size_ * size_), sum_(size_),
        taken_(size_) {
    std::uint32_t slot = 0;
    for (std::uint32_t column = 0; column < hull.width(); ++column)
      if (hull.isFree(column)) slotOf_[column] = slot++;
    for (std::size_t i = 0; i < size_; ++i) matrix_[(i * size_) + i] = 1;
  }

  /// Appends the new terms of the projection's next column, `position`, whose old ones are given.
  void append(std::vector<Hull::Term>& out, std::uint32_t position,
              std::span<const Hull::Term> terms) {
    if (terms.empty()) return;
    expand(terms);
    for (std::uint32_t slot = 0; slot < size_; ++slot) {
      if (sum_[slot] == 0 || taken_[slot] != 0) continue;
      take(slot, position);
      out.push_back({position, 1});
      return;
    }
    for (const Free& free : free_)
      if (sum_[free.slot] != 0) out.push_back({free.position, sum_[free.slot]});
  }

  std::size_t freeColumns() const { return free_.size(); }

private:
  struct Free {
    std::uint32_t slot;
    std::uint32_t position;
  };

  void expand(std::span<const Hull::Term> terms) {
    std::ranges::fill(sum_, 0);
    for (const Hull::Term& term : terms) {
      const Residue* row = &matrix_[slotOf_[term.column] * size_];
      for (std::size_t slot = 0; slot < size_; ++slot)
        if (row[slot] != 0)
          sum_[slot] = field::add(sum_[slot], field::multiply(term.factor, row[slot]));
    }
  }

  /// From now on `slot` stands for `sum_`.
  void take(std::uint32_t slot, std::uint32_t position) {
    taken_[slot] = 1;
    free_.push_back({slot, position});
    const Residue inverse = field::inverse(sum_[slot]);
    for (std::size_t i = 0; i < size_; ++i) {
      Residue* row = &matrix_[i * size_];
      if (row[slot] == 0) continue;
      const Residue scale = field::multiply(row[slot], inverse);
      for (std::size_t other = 0; other < size_; ++other)
        if (sum_[other] != 0)
          row[other] = field::subtract(row[other], field::multiply(scale, sum_[other]));
      row[slot] = scale;
    }
  }

  std::size_t size_;
  std::vector<std::uint32_t> slotOf_;
  /// Row `i` gives the old free column `i` over the slots.
  std::vector<Residue> matrix_;
  std::vector<Residue> sum_;
  std::vector<char> taken_;
  std::vector<Free> free_;
};

} // namespace

Hull::Hull(std::size_t width)
    : width_(static_cast<std::uint32_t>(width)), starts_(width == 0 ? 0 : width + 1) {}

bool Hull::contains(std::span<const Int> row) const {
  const auto moved = [&](std::uint32_t column) { return row[column] - origin_[column]; };
  for (std::uint32_t column = 0; column < width_; ++column) {
    const std::span<const Term> parts = terms(column);
    if (parts.empty() && moved(column) == 0) continue;
    if (parts.size() == 1 && parts[0].factor == 1 && moved(column) == moved(parts[0].column))
      continue;
    Residue expected = 0;
    for (const Term& term : parts)
      expected = field::add(expected, field::multiply(term.factor, field::of(moved(term.column))));
    if (expected != field::of(moved(column))) return false;
  }
  return true;
}

bool Hull::add(std::span<const Int> row) {
  if (rank_ == 0) {
    origin_.assign(row.begin(), row.end());
    rank_ = 1;
    return true;
  }
  if (contains(row)) return false;
  std::vector<Residue> direction(width_);
  for (std::uint32_t i = 0; i < width_; ++i) direction[i] = field::of(row[i] - origin_[i]);
  return extend(direction);
}

bool Hull::extend(std::vector<Residue>& direction) {
  // Backwards, so that each column's terms still find the free columns before it untouched.
  std::uint32_t freed = width_;
  for (std::uint32_t column = width_; column-- > 0;) {
    Residue rest = direction[column];
    for (const Term& term : terms(column))
      if (direction[term.column] != 0)
        rest = field::subtract(rest, field::multiply(term.factor, direction[term.column]));
    direction[column] = rest;
    if (rest != 0) freed = column;
  }
  if (freed == width_) return false;

  std::vector<Term> broken(terms(freed).begin(), terms(freed).end());
  broken.push_back({freed, field::kPrime - 1});
  const Residue inverse = field::inverse(direction[freed]);
  std::vector<Term> rebuilt;
  rebuilt.reserve(terms_.size() + width_);
  for (std::uint32_t column = 0; column < width_; ++column) {
    const std::span<const Term> old = terms(column);
    starts_[column] = static_cast<std::uint32_t>(rebuilt.size());
    if (direction[column] == 0)
      rebuilt.insert(rebuilt.end(), old.begin(), old.end());
    else
      appendDifference(rebuilt, old, field::multiply(direction[column], inverse), broken);
  }
  starts_[width_] = static_cast<std::uint32_t>(rebuilt.size());
  terms_ = std::vector<Term>(rebuilt.begin(), rebuilt.end());
  ++rank_;
  return true;
}

void Hull::merge(const Hull& other) {
  if (other.rank_ == 0) return;
  if (rank_ == 0) {
    *this = other;
    return;
  }
  if (starts_ != other.starts_ || terms_ != other.terms_) {
    std::vector<std::vector<Residue>> directions(width_);
    for (std::uint32_t column = 0; column < width_; ++column) {
      if (other.isFree(column)) directions[column].resize(width_);
      for (const Term& term : other.terms(column)) directions[term.column][column] = term.factor;
    }
    for (std::vector<Residue>& direction : directions)
      if (!direction.empty()) extend(direction);
  }
  add(other.origin_);
}

Hull Hull::project(std::span<const std::uint32_t> columns) const {
  Hull result(columns.size());
  if (rank_ == 0) return result;
  ChangeOfBasis basis(*this);
  result.origin_.reserve(columns.size());
  result.terms_.reserve(columns.size());
  for (std::uint32_t position = 0; position < columns.size(); ++position) {
    result.origin_.push_back(origin_[columns[position]]);
    basis.append(result.terms_, position, terms(columns[position]));
    result.starts_[position + 1] = static_cast<std::uint32_t>(result.terms_.size());
  }
  result.rank_ = static_cast<std::uint32_t>(basis.freeColumns() + 1);
  return result;
}

bool Hull::satisfies(const Equation& equation) const {
  if (rank_ == 0) return true;
  std::vector<Residue> slopes(width_);
  // The sum may not fit, but it vanishes modulo both 2^128 and the prime only if it is zero.
  auto wrapped = static_cast<UInt>(equation.constant);
  Residue reduced = field::of(equation.constant);
  for (std::uint32_t column = 0; column < equation.coefficients.size(); ++column) {
    const Int coefficient = equation.coefficients[column];
    if (coefficient == 0) continue;
    const Residue factor = field::of(coefficient);
    wrapped += static_cast<UInt>(coefficient) * static_cast<UInt>(origin_[column]);
    reduced = field::add(reduced, field::multiply(factor, field::of(origin_[column])));
    for (const Term& term : terms(column))
      slopes[term.column] = field::add(slopes[term.column], field::multiply(factor, term.factor));
  }
  return wrapped == 0 && reduced == 0 &&
         std::ranges::all_of(slopes, [](Residue slope) { return slope == 0; });
}

std::optional<Equation> Hull::equationFor(std::uint32_t column) const {
  if (rank_ == 0 || isFree(column)) return std::nullopt;
  std::vector<field::Fraction> fractions;
  Int scale = 1;
  for (const Term& term : terms(column)) {
    const std::optional<field::Fraction> fraction = field::simpleFraction(term.factor);
    if (!fraction) return std::nullopt;
    fractions.push_back(*fraction);
    scale *=
        fraction->denominator / std::gcd(static_cast<std::int64_t>(scale), fraction->denominator);
    if (scale > kMaxDenominator) return std::nullopt;
  }
  Equation equation{.coefficients = std::vector<Int>(width_), .constant = -scale * origin_[column]};
  equation.coefficients[column] = scale;
  for (std::size_t i = 0; i < fractions.size(); ++i) {
    const std::uint32_t free = terms(column)[i].column;
    const Int coefficient = -fractions[i].numerator * (scale / fractions[i].denominator);
    if (magnitude(coefficient) > kMaxCoefficient) return std::nullopt;
    equation.coefficients[free] = coefficient;
    equation.constant -= coefficient * origin_[free];
  }
  return equation;
}

std::vector<Equation> Hull::equations() const {
  std::vector<Equation> result;
  for (std::uint32_t column = 0; column < width_; ++column)
    if (std::optional<Equation> equation = equationFor(column))
      result.push_back(std::move(*equation));
  return result;
}

std::optional<Int> Hull::difference(std::uint32_t a, std::uint32_t b) const {
  if (rank_ == 0 || !std::ranges::equal(terms(a), terms(b))) return std::nullopt;
  return origin_[a] - origin_[b];
}

void Hull::encode(ByteWriter& out) const {
  out.number(rank_ == 0 ? 0 : 1);
  for (std::uint32_t column = 0; column < origin_.size(); ++column) {
    out.integer(origin_[column]);
    out.number(terms(column).size());
    for (const Term& term : terms(column)) {
      out.number(column - term.column);
      out.integer(term.factor > field::kPrime / 2 ? Int{term.factor} - field::kPrime : term.factor);
    }
  }
}

Hull Hull::decode(ByteReader& in, std::size_t width) {
  Hull hull(width);
  hull.rank_ = static_cast<std::uint32_t>(in.number(1));
  for (std::uint32_t column = 0; column < width && hull.rank_ != 0; ++column) {
    hull.origin_.push_back(in.integer());
    bool sound = hull.origin_.back() >= INT64_MIN && hull.origin_.back() <= UINT64_MAX;
    const std::size_t count = in.count();
    for (std::size_t i = 0; i < count && sound; ++i) {
      const Term term{column - static_cast<std::uint32_t>(in.number(column)),
                      field::of(in.integer())};
      sound = term.column == column ? count == 1 && term.factor == 1
                                    : hull.isFree(term.column) && term.factor != 0 &&
                                          (i == 0 || hull.terms_.back().column < term.column);
      hull.terms_.push_back(term);
    }
    if (!sound) throw Error("a hull in the data is malformed");
    hull.starts_[column + 1] = static_cast<std::uint32_t>(hull.terms_.size());
    if (hull.isFree(column)) ++hull.rank_;
  }
  return hull;
}

bool operator==(const Hull& a, const Hull& b) {
  return a.rank_ == b.rank_ && a.starts_ == b.starts_ && a.terms_ == b.terms_ &&
         (a.rank_ == 0 || a.contains(b.origin_));
}

} // namespace tacit::summary
