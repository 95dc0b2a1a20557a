#include "infer/polynomials.h"

#include "base/text.h"
#include "infer/fixed_facts.h"
#include "infer/polynomial_form.h"
#include "infer/polynomial_ideal.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <tuple>
#include <utility>

namespace tacit::infer {
namespace {

using summary::Modular;
using summary::Polynomial;
using summary::VanishingSpace;
/// Bit `i` stands for variable `i`.
using VariableSet = std::uint32_t;

/// Any variable with `n` values is the root of a polynomial of degree `n`.
constexpr std::size_t kSpareValues = 3;
/// Any `n` points lie on a surface with `n + 1` terms.
constexpr std::size_t kSparePoints = 4;
constexpr std::size_t kMaxPolynomialTerms = 8;
constexpr unsigned kMaxCoefficientBits = 40;
constexpr std::size_t kMaxDoubtfulPolynomials = 4;
/// Bounds the search for short forms: the sum of the cubes of the sizes of the systems solved.
constexpr std::size_t kSubsetWork = 200'000'000;

struct FoundEquality {
  Polynomial polynomial;
  std::vector<WholeTerm> terms;
  VariableSet variables = 0;
  bool confident = false;
  /// Lower reads better.
  std::tuple<bool, int, unsigned, std::size_t, unsigned> cost;
};

std::vector<std::size_t> membersOf(VariableSet set) {
  std::vector<std::size_t> members;
  for (; set != 0; set &= set - 1) members.push_back(std::countr_zero(set));
  return members;
}

VariableSet variablesIn(const summary::Monomial& monomial) {
  VariableSet set = 0;
  for (std::size_t i = 0; i < monomial.exponents.size(); ++i)
    if (monomial.exponents[i] != 0) set |= 1U << i;
  return set;
}

VariableSet variablesIn(const Polynomial& polynomial) {
  VariableSet set = 0;
  for (const summary::Term& term : polynomial) set |= variablesIn(term.monomial);
  return set;
}

std::vector<VariableSet> subsetsOfSize(VariableSet set, int size) {
  if (size == 0) return {0};
  std::vector<VariableSet> subsets;
  for (; std::popcount(set) >= size; set &= set - 1) {
    for (const VariableSet rest : subsetsOfSize(set & (set - 1), size - 1))
      subsets.push_back(rest | (set & -set));
  }
  return subsets;
}

unsigned coefficientBits(std::span<const WholeTerm> terms) {
  unsigned bits = 0;
  for (const WholeTerm& term : terms)
    bits += std::bit_width(static_cast<std::uint64_t>(magnitude(term.coefficient))) - 1;
  return bits;
}

/// A Gröbner basis is seldom what a person would write: it mixes equalities, and chance ones spoil
/// the true. So this looks in ever larger sets of variables, until what it has explains the rest.
class PolynomialSearch {
public:
  explicit PolynomialSearch(const summary::PointSummary& summary)
      : point_(*summary.point), facts_(summary.polynomials), columns_(point_, allGroupsOf(summary)),
        witnesses_(facts_.witnesses()),
        degree_(summary::affordableDegree(facts_.variables().size())),
        role_(point_.kind == model::Point::Kind::Loop ? model::Role::Invariant
                                                      : model::Role::Ensures) {
    for (const auto& variable : facts_.variables()) {
      const VariableSet bit = 1U << names_.size();
      names_.push_back(columns_.spelled(variable.column, role_));
      values_.push_back(columns_.distinctValues(variable.column));
      if (!variable.inexact && values_.back() >= kSpareValues) usable_ |= bit;
      if (columns_.changes(variable.column)) changing_ |= bit;
    }
  }

  std::vector<PolynomialClaim> run() {
    if (witnesses_.empty()) return {};
    eliminateMultiples();
    for (const Polynomial& linear : solve(usable_, 1).generators) consider(linear);
    const std::vector<Polynomial> all = solve(usable_, degree_).generators;
    searchSubsets(all);

    std::vector<PolynomialClaim> claims;
    for (const FoundEquality* equality : minimalSet()) claims.push_back(claimOf(*equality));
    return claims;
  }

private:
  struct Solution {
    std::vector<Polynomial> generators;
    std::size_t rank = 0;
  };

  Solution solve(VariableSet set, unsigned degree) const {
    const std::vector<std::size_t> members = membersOf(set);
    VanishingSpace space(members.size(), degree);
    std::vector<Modular> row(members.size());
    for (std::size_t next = 0; next < witnesses_.size() && !space.empty(); ++next) {
      for (std::size_t i = 0; i < members.size(); ++i) row[i] = witnesses_[next][members[i]];
      space.add(row);
    }
    Solution solution{space.generators(), space.rank()};
    for (Polynomial& polynomial : solution.generators) {
      for (summary::Term& term : polynomial) {
        const auto local = std::exchange(term.monomial.exponents, {});
        for (std::size_t i = 0; i < members.size(); ++i)
          term.monomial.exponents[members[i]] = local[i];
      }
    }
    return solution;
  }

  double largest(std::size_t variable) const {
    const auto& description = facts_.variables()[variable];
    const FixedFacts::Interval range = columns_.range(description.column);
    const Int size = std::max(magnitude(range.min), magnitude(range.max));
    return description.type.isFloat() ? summary::floatOfOrdered(size) : static_cast<double>(size);
  }

  /// Of two variables that determine each other linearly, the plainer one stays.
  void eliminateMultiples() {
    const auto plainness = [&](std::size_t i) {
      return std::tuple{largest(i), names_[i].size(), i};
    };
    for (const VariableSet pair : subsetsOfSize(usable_, 2)) {
      if ((pair & usable_) != pair) continue;
      for (const Polynomial& linear : solve(pair, 1).generators) {
        if (!withWholeCoefficients(linear)) continue;
        consider(linear);
        usable_ &= ~(1U << std::ranges::max(membersOf(pair), {}, plainness));
      }
    }
  }

  void searchSubsets(const std::vector<Polynomial>& all) {
    VariableSet involved = 0;
    for (const Polynomial& polynomial : all) involved |= variablesIn(polynomial);
    std::size_t work = 0;
    std::size_t monomials = degree_ + 1;
    for (int size = 2; size <= std::popcount(involved); ++size) {
      const PolynomialIdeal known = idealOf(confidentOnes());
      if (std::ranges::all_of(all, [&](const Polynomial& p) { return known.contains(p); })) return;
      const std::vector<VariableSet> subsets = subsetsOfSize(involved, size);
      monomials = monomials * (size + degree_) / size;
      work += subsets.size() * monomials * monomials * (monomials + summary::kMaxMonomials);
      if (work > kSubsetWork) break;
      for (const VariableSet subset : subsets) {
        for (const Polynomial& polynomial : solve(subset, degree_).generators)
          if (variablesIn(polynomial) == subset && !known.contains(polynomial))
            consider(polynomial);
      }
    }
    for (const Polynomial& polynomial : all) consider(polynomial);
  }

  void consider(const Polynomial& polynomial) {
    const VariableSet variables = variablesIn(polynomial);
    if (polynomial.size() > kMaxPolynomialTerms || std::popcount(variables) < 2) return;
    const auto terms = withWholeCoefficients(polynomial);
    if (!terms || !evaluatesExactly(*terms, variables)) return;
    // `a == x*p + y*r` says what the loop keeps in `a`; its consequence `x == a*s - b*r` does not.
    unsigned changingDegree = 0;
    for (const WholeTerm& term : *terms) {
      unsigned degree = 0;
      for (const std::size_t i : membersOf(changing_)) degree += term.monomial.exponents[i];
      changingDegree = std::max(changingDegree, degree);
    }
    const bool nonlinear = polynomial.front().monomial.degree > 1;
    found_.push_back({polynomial,
                      *terms,
                      variables,
                      isConfident(polynomial, *terms, variables),
                      {nonlinear, std::popcount(variables), changingDegree, terms->size(),
                       coefficientBits(*terms)}});
  }

  /// A check computes with doubles where a float takes part, and must not round.
  bool evaluatesExactly(std::span<const WholeTerm> terms, VariableSet variables) const {
    const auto isFloat = [&](std::size_t i) { return facts_.variables()[i].type.isFloat(); };
    if (std::ranges::none_of(membersOf(variables), isFloat)) return true;
    double total = 0;
    int places = 0;
    for (const WholeTerm& term : terms) {
      auto size = static_cast<double>(magnitude(term.coefficient));
      int termPlaces = 0;
      for (const std::size_t i : membersOf(variables)) {
        size *= std::pow(std::max(largest(i), 1.0), term.monomial.exponents[i]);
        termPlaces += facts_.variables()[i].places * term.monomial.exponents[i];
      }
      total += size;
      places = std::max(places, termPlaces);
    }
    return std::ldexp(total, places) < 0x1p53;
  }

  bool isConfident(const Polynomial& polynomial, std::span<const WholeTerm> terms,
                   VariableSet variables) const {
    // `t*k == t*t` only lists cases. A few calls have few cases, and a longer list is unreadable.
    VariableSet commonFactors = variables;
    for (const WholeTerm& term : terms) commonFactors &= variablesIn(term.monomial);
    if (commonFactors != 0 && std::popcount(variables) > 2) return false;
    // Linear cases with constants in them mostly tell the sizes of a few inputs.
    const unsigned degree = polynomial.front().monomial.degree;
    if (commonFactors == 0 && degree > 1 && polynomial.back().monomial.degree < degree &&
        isFlatAt(polynomial, witnesses_))
      return false;
    std::size_t points = 0;
    for (const std::size_t i : membersOf(variables)) {
      std::size_t needed = commonFactors != 0 ? summary::kMaxValues + 1 : 0;
      for (const WholeTerm& term : terms)
        needed = std::max(needed, term.monomial.exponents[i] + kSpareValues);
      if (values_[i] < needed) return false;
      points = std::max(points, values_[i]);
    }
    const std::size_t enough = terms.size() + kSparePoints;
    return coefficientBits(terms) <= kMaxCoefficientBits &&
           (points >= enough || solve(variables, degree_).rank >= enough);
  }

  std::vector<const FoundEquality*> confidentOnes() const {
    std::vector<const FoundEquality*> chosen;
    for (const FoundEquality& equality : found_)
      if (equality.confident) chosen.push_back(&equality);
    return chosen;
  }

  PolynomialIdeal idealOf(std::span<const FoundEquality* const> equalities) const {
    PolynomialIdeal ideal(degree_ + 2);
    for (const FoundEquality* equality : equalities) ideal.add(equality->polynomial);
    return ideal;
  }

  /// The confident equalities that the others do not imply, and then a few doubtful ones.
  std::vector<const FoundEquality*> minimalSet() {
    std::ranges::sort(found_, {}, &FoundEquality::cost);
    std::vector<const FoundEquality*> chosen;
    PolynomialIdeal ideal = idealOf({});
    const auto choose = [&](bool confident, std::size_t atMost) {
      for (const FoundEquality& equality : found_) {
        if (chosen.size() == atMost) break;
        if (equality.confident != confident || ideal.contains(equality.polynomial)) continue;
        chosen.push_back(&equality);
        ideal.add(equality.polynomial);
      }
    };
    choose(true, summary::kMaxPolynomialVariables);
    for (std::size_t i = chosen.size(); i-- > 0;) {
      std::vector<const FoundEquality*> others = chosen;
      others.erase(others.begin() + static_cast<std::ptrdiff_t>(i));
      if (idealOf(others).contains(chosen[i]->polynomial)) chosen = std::move(others);
    }
    choose(false, chosen.size() + kMaxDoubtfulPolynomials);
    return chosen;
  }

  PolynomialClaim claimOf(const FoundEquality& equality) const {
    PolynomialClaim claim{.holds = polynomialEquation(equality.terms, names_),
                          .degree = equality.polynomial.front().monomial.degree,
                          .samples = facts_.count(),
                          .confident = equality.confident,
                          .idle = (equality.variables & changing_) == 0};
    for (const std::size_t i : membersOf(equality.variables & changing_)) {
      claim.isSolved =
          claim.isSolved || std::ranges::all_of(equality.terms, [&](const WholeTerm& term) {
            return term.monomial.exponents[i] <= 1;
          });
    }
    for (const std::size_t i : membersOf(equality.variables))
      claim.columns.push_back(facts_.variables()[i].column);
    return claim;
  }

  const model::Point& point_;
  const summary::PolynomialFacts& facts_;
  FixedFacts columns_;
  std::vector<std::vector<Modular>> witnesses_;
  unsigned degree_;
  model::Role role_;
  std::vector<model::Expr> names_;
  /// How many values each variable took.
  std::vector<std::size_t> values_;
  VariableSet usable_ = 0;
  VariableSet changing_ = 0;
  std::vector<FoundEquality> found_;
};

} // namespace

PolynomialClaims inferPolynomials(const summary::PointSummary& summary) {
  const summary::PolynomialFacts& facts = summary.polynomials;
  if (facts.count() == 0) return {};
  if (facts.gaveUp()) {
    return {.notes = {"polynomial equalities were not sought: more than " +
                      counted(summary::kMaxPolynomialRows, "sample")}};
  }
  PolynomialClaims result{.claims = PolynomialSearch(summary).run(),
                          .degree = summary::affordableDegree(facts.variables().size())};
  if (facts.variables().size() < summary.point->polynomialColumns.size()) {
    result.notes.push_back("polynomial equalities were sought among only the first " +
                           counted(facts.variables().size(), "variable"));
  }
  return result;
}

} // namespace tacit::infer
