// The polynomials, up to some degree, that are zero on every row seen.
#pragma once

#include "summary/polynomial_field.h"

#include <array>
#include <compare>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace tacit::summary {

inline constexpr unsigned kMaxPolynomialDegree = 6;
inline constexpr std::size_t kMaxMonomials = Modular::Sum::kMaxTerms;
/// The most whose quadratic monomials fit.
inline constexpr std::size_t kMaxPolynomialVariables = 21;

/// The highest degree whose monomials fit the budget.
unsigned affordableDegree(std::size_t variables);

/// Ordered by degree first, and in the same way after multiplying both sides.
struct Monomial {
  std::uint8_t degree = 0;
  std::array<std::uint8_t, kMaxPolynomialVariables> exponents{};

  Monomial times(std::size_t variable) const;
  bool divides(const Monomial& other) const;
  friend auto operator<=>(const Monomial&, const Monomial&) = default;
};

struct Term {
  Monomial monomial;
  Modular coefficient;

  friend bool operator==(const Term&, const Term&) = default;
};

/// The highest monomial first, and no coefficient zero.
using Polynomial = std::vector<Term>;

/// The null space of the rows' monomials in reduced echelon form, which is the same in any order
/// of arrival. A row is news if it shrinks the space, which at most `kMaxMonomials` rows can do.
class VanishingSpace {
public:
  /// `degree` is at most `affordableDegree(variables)`.
  VanishingSpace(std::size_t variables, unsigned degree);

  /// Says whether the row was news.
  bool add(std::span<const Modular> row);

  /// How many rows were news: a lower bound on the number of distinct rows.
  std::size_t rank() const { return independent_.size(); }
  bool empty() const { return relations_.empty(); }
  /// Bit `i` says that variable `i` is in a generator that is not linear. Nothing just after news.
  std::optional<std::uint32_t> curvedVariables() const {
    return screen_.empty() ? std::nullopt : std::optional(curvedVariables_);
  }
  /// The reduced Gröbner basis up to the degree, lowest first. Its multiples span the space.
  std::vector<Polynomial> generators() const;

private:
  struct Table;
  /// `leading + sum(tail[i] * independent_[i]) == 0`, where only lower monomials take part.
  struct Relation {
    std::uint16_t leading = 0;
    std::vector<Modular> tail;
  };
  /// One step in evaluating a polynomial: a monomial is its parent times a variable.
  struct Step {
    std::uint16_t monomial = 0;
    std::uint16_t parent = 0;
    std::uint16_t variable = 0;
    Modular coefficient;
  };

  static std::shared_ptr<const Table> tableFor(std::size_t variables, unsigned degree);
  std::vector<const Relation*> minimalRelations() const;
  std::uint32_t variablesOf(const Relation& relation) const;
  void chooseScreen();
  bool passesScreen(std::span<const Modular> row);
  bool eliminate(std::span<const Modular> row);

  std::shared_ptr<const Table> table_;
  std::vector<std::uint16_t> independent_;
  /// In order of their leading monomials.
  std::vector<Relation> relations_;
  /// A random combination of the generators, or nothing just after news. True invariants have few
  /// terms, so this tests a row far faster than the whole space would.
  std::vector<Step> screen_;
  std::uint32_t curvedVariables_ = 0;
  /// The monomials of the current row.
  std::vector<Modular> values_;
};

} // namespace tacit::summary
