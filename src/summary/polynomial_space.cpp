#include "summary/polynomial_space.h"

#include "base/hash.h"

#include <algorithm>
#include <bitset>
#include <map>
#include <mutex>

namespace tacit::summary {

unsigned affordableDegree(std::size_t variables) {
  unsigned degree = 0;
  for (std::size_t monomials = 1; degree < kMaxPolynomialDegree; ++degree) {
    monomials = monomials * (variables + degree + 1) / (degree + 1);
    if (monomials > kMaxMonomials) break;
  }
  return degree;
}

Monomial Monomial::times(std::size_t variable) const {
  Monomial product = *this;
  ++product.degree;
  ++product.exponents[variable];
  return product;
}

bool Monomial::divides(const Monomial& other) const {
  return degree <= other.degree &&
         std::ranges::equal(exponents, other.exponents, std::less_equal{});
}

/// The monomials in order, starting with 1.
struct VanishingSpace::Table {
  struct Entry {
    Monomial monomial;
    std::uint16_t parent = 0;
    std::uint16_t variable = 0;
    /// Bit `i` says that it has variable `i`.
    std::uint32_t variables = 0;
    /// Those of one degree less.
    std::bitset<kMaxMonomials> divisors;
  };

  Table(std::size_t variables, unsigned degree) {
    std::map<Monomial, Entry> pending{{Monomial{}, Entry{}}};
    while (!pending.empty()) {
      const auto index = static_cast<std::uint16_t>(entries.size());
      const Monomial lowest = pending.begin()->first;
      entries.push_back(pending.extract(pending.begin()).mapped());
      for (std::size_t variable = 0; variable < variables && lowest.degree < degree; ++variable) {
        Entry& next = pending[lowest.times(variable)];
        next.monomial = lowest.times(variable);
        next.parent = index;
        next.variable = static_cast<std::uint16_t>(variable);
        next.variables = entries[index].variables | (1U << variable);
        next.divisors.set(index);
      }
    }
  }

  std::vector<Entry> entries;
};

std::shared_ptr<const VanishingSpace::Table> VanishingSpace::tableFor(std::size_t variables,
                                                                      unsigned degree) {
  static std::mutex mutex;
  static std::map<std::pair<std::size_t, unsigned>, std::shared_ptr<const Table>> tables;
  const std::scoped_lock lock(mutex);
  auto& table = tables[{variables, degree}];
  if (!table) table = std::make_shared<const Table>(variables, degree);
  return table;
}

VanishingSpace::VanishingSpace(std::size_t variables, unsigned degree)
    : table_(tableFor(variables, degree)), relations_(table_->entries.size()),
      values_(table_->entries.size(), Modular(1)) {
  for (std::size_t i = 0; i < relations_.size(); ++i)
    relations_[i].leading = static_cast<std::uint16_t>(i);
}

bool VanishingSpace::add(std::span<const Modular> row) {
  if (empty() || (!screen_.empty() && passesScreen(row))) return false;
  // News comes in bursts, so a new screen is not worth choosing until a row is none.
  screen_.clear();
  if (eliminate(row)) return true;
  chooseScreen();
  return false;
}

bool VanishingSpace::eliminate(std::span<const Modular> row) {
  for (std::size_t i = 1; i < values_.size(); ++i)
    values_[i] = values_[table_->entries[i].parent] * row[table_->entries[i].variable];
  const auto residual = [&](const Relation& relation) {
    Modular::Sum sum;
    for (std::size_t i = 0; i < independent_.size(); ++i)
      sum.add(relation.tail[i], values_[independent_[i]]);
    return values_[relation.leading] + sum.total();
  };

  const auto broken = std::ranges::find_if(
      relations_, [&](const Relation& relation) { return !residual(relation).isZero(); });
  if (broken == relations_.end()) return false;

  const Modular scale = -residual(*broken).inverse();
  for (auto relation = relations_.begin(); relation != broken; ++relation)
    relation->tail.emplace_back();
  for (auto relation = broken + 1; relation != relations_.end(); ++relation) {
    const Modular factor = residual(*relation) * scale;
    for (std::size_t i = 0; i < independent_.size() && !factor.isZero(); ++i)
      relation->tail[i] = relation->tail[i] + factor * broken->tail[i];
    relation->tail.push_back(factor);
  }
  independent_.push_back(broken->leading);
  relations_.erase(broken);
  return true;
}

std::vector<const VanishingSpace::Relation*> VanishingSpace::minimalRelations() const {
  std::bitset<kMaxMonomials> leading;
  std::vector<const Relation*> minimal;
  for (const Relation& relation : relations_) {
    if ((table_->entries[relation.leading].divisors & leading).none()) minimal.push_back(&relation);
    leading.set(relation.leading);
  }
  return minimal;
}

std::uint32_t VanishingSpace::variablesOf(const Relation& relation) const {
  std::uint32_t variables = table_->entries[relation.leading].variables;
  for (std::size_t i = 0; i < independent_.size(); ++i)
    if (!relation.tail[i].isZero()) variables |= table_->entries[independent_[i]].variables;
  return variables;
}

void VanishingSpace::chooseScreen() {
  std::vector<Modular> combination(values_.size());
  std::uint64_t random = mixHash(1, rank());
  curvedVariables_ = 0;
  for (const Relation* relation : minimalRelations()) {
    if (table_->entries[relation->leading].monomial.degree > 1)
      curvedVariables_ |= variablesOf(*relation);
    random = mixHash(random, relation->leading);
    const Modular weight{Int{random}};
    combination[relation->leading] = weight;
    for (std::size_t i = 0; i < independent_.size(); ++i)
      combination[independent_[i]] = combination[independent_[i]] + weight * relation->tail[i];
  }

  std::bitset<kMaxMonomials> needed;
  for (std::size_t i = combination.size() - 1; i > 0; --i) {
    if (!needed[i] && combination[i].isZero()) continue;
    const Table::Entry& entry = table_->entries[i];
    needed.set(entry.parent);
    screen_.push_back(
        {static_cast<std::uint16_t>(i), entry.parent, entry.variable, combination[i]});
  }
  screen_.push_back({.coefficient = combination[0]});
  std::ranges::reverse(screen_);
}

bool VanishingSpace::passesScreen(std::span<const Modular> row) {
  Modular::Sum sum;
  for (const Step& step : std::span(screen_).subspan(1)) {
    const Modular factor = row[step.variable];
    values_[step.monomial] = step.parent == 0 ? factor : values_[step.parent] * factor;
    sum.add(step.coefficient, values_[step.monomial]);
  }
  return sum.total() == -screen_.front().coefficient;
}

std::vector<Polynomial> VanishingSpace::generators() const {
  std::vector<Polynomial> result;
  for (const Relation* relation : minimalRelations()) {
    Polynomial polynomial{{table_->entries[relation->leading].monomial, Modular(1)}};
    for (std::size_t i = 0; i < independent_.size(); ++i) {
      if (!relation->tail[i].isZero())
        polynomial.push_back({table_->entries[independent_[i]].monomial, relation->tail[i]});
    }
    std::ranges::sort(polynomial, std::greater{}, &Term::monomial);
    result.push_back(std::move(polynomial));
  }
  return result;
}

} // namespace tacit::summary
