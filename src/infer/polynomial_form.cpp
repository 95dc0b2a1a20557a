#include "infer/polynomial_form.h"

#include <algorithm>
#include <tuple>
#include <utility>

namespace tacit::infer {
namespace {

using model::Expr;
using model::Op;
using summary::Modular;

/// A residue that came about by chance is a ratio of such numbers once in 30,000 times.
constexpr Int kMaxWholeCoefficient = Int{1} << 20U;

struct SmallRatio {
  Int numerator = 0;
  Int denominator = 1;
};

/// By the extended Euclidean algorithm, stopped at the first small remainder.
std::optional<SmallRatio> smallRatioOf(Modular residue) {
  SmallRatio previous{Modular::kPrime, 0};
  SmallRatio current{residue.value(), 1};
  while (current.numerator > kMaxWholeCoefficient) {
    const Int quotient = previous.numerator / current.numerator;
    previous = std::exchange(current, {previous.numerator - (quotient * current.numerator),
                                       previous.denominator - (quotient * current.denominator)});
  }
  if (magnitude(current.denominator) > kMaxWholeCoefficient) return std::nullopt;
  return current;
}

/// Leaves out the sign.
Expr productOf(const WholeTerm& term, std::span<const Expr> variables) {
  std::optional<Expr> product;
  if (magnitude(term.coefficient) != 1) product = model::integer(magnitude(term.coefficient));
  for (std::size_t i = 0; i < variables.size(); ++i) {
    for (unsigned power = 0; power < term.monomial.exponents[i]; ++power)
      product = product ? model::binary(Op::Mul, *product, variables[i]) : variables[i];
  }
  return product.value_or(model::integer(1));
}

/// Starts with a positive term, of which there is one unless there are no terms at all.
Expr sumOfTerms(std::vector<WholeTerm> terms, std::span<const Expr> variables) {
  const auto first = std::ranges::find_if(terms, [](const auto& t) { return t.coefficient > 0; });
  if (first == terms.end()) return model::integer(0);
  Expr sum = productOf(*first, variables);
  terms.erase(first);
  for (const WholeTerm& term : terms)
    sum = model::binary(term.coefficient > 0 ? Op::Add : Op::Sub, sum, productOf(term, variables));
  return sum;
}

/// The term to solve for: a variable that occurs nowhere else, and leaves mostly positive terms.
const WholeTerm* subjectOf(std::span<const WholeTerm> terms) {
  const WholeTerm* best = nullptr;
  std::tuple<std::size_t, Int> bestCost;
  for (const WholeTerm& term : terms) {
    const auto others = [&](auto matches) {
      return static_cast<std::size_t>(std::ranges::count_if(terms, matches)) - 1;
    };
    const std::size_t uses =
        others([&](const auto& t) { return term.monomial.divides(t.monomial); });
    const std::size_t minuses =
        others([&](const auto& t) { return (t.coefficient > 0) == (term.coefficient > 0); });
    if (term.monomial.degree != 1 || uses != 0 || 2 * minuses >= terms.size() - 1) continue;
    const std::tuple cost{minuses, magnitude(term.coefficient)};
    if (best == nullptr || cost < bestCost) std::tie(best, bestCost) = std::tuple{&term, cost};
  }
  return best;
}

/// The gradient, scaled so that its first entry that is not zero is 1. Empty where there is none.
std::vector<Modular> normalAt(const summary::Polynomial& polynomial, std::span<const Modular> row) {
  std::vector<Modular> normal(row.size());
  for (const summary::Term& term : polynomial) {
    for (std::size_t by = 0; by < row.size(); ++by) {
      Modular slope = term.coefficient * Modular(term.monomial.exponents[by]);
      for (std::size_t i = 0; i < row.size() && !slope.isZero(); ++i)
        for (unsigned power = i == by ? 1 : 0; power < term.monomial.exponents[i]; ++power)
          slope = slope * row[i];
      normal[by] = normal[by] + slope;
    }
  }
  const auto first = std::ranges::find_if_not(normal, &Modular::isZero);
  if (first == normal.end()) return {};
  const Modular scale = first->inverse();
  for (Modular& entry : normal) entry = entry * scale;
  return normal;
}

} // namespace

bool isFlatAt(const summary::Polynomial& polynomial, std::span<const std::vector<Modular>> rows) {
  std::vector<std::vector<Modular>> normals;
  for (const std::vector<Modular>& row : rows) {
    std::vector<Modular> normal = normalAt(polynomial, row);
    if (!normal.empty() && std::ranges::find(normals, normal) == normals.end())
      normals.push_back(std::move(normal));
    if (normals.size() > polynomial.front().monomial.degree) return false;
  }
  return true;
}

std::optional<std::vector<WholeTerm>> withWholeCoefficients(const summary::Polynomial& polynomial) {
  std::vector<SmallRatio> ratios;
  Int multiple = 1;
  for (const summary::Term& term : polynomial) {
    const auto ratio = smallRatioOf(term.coefficient);
    if (!ratio) return std::nullopt;
    multiple *= magnitude(ratio->denominator) / greatestCommonDivisor(multiple, ratio->denominator);
    if (multiple > kMaxWholeCoefficient) return std::nullopt;
    ratios.push_back(*ratio);
  }
  std::vector<WholeTerm> terms;
  for (std::size_t i = 0; i < ratios.size(); ++i) {
    const Int coefficient = ratios[i].numerator * (multiple / ratios[i].denominator);
    if (magnitude(coefficient) > kMaxWholeCoefficient) return std::nullopt;
    terms.push_back({polynomial[i].monomial, coefficient});
  }
  return terms;
}

Expr polynomialEquation(std::span<const WholeTerm> terms, std::span<const Expr> variables) {
  const WholeTerm* subject = subjectOf(terms);
  const Int sign = (subject != nullptr ? *subject : terms.front()).coefficient > 0 ? 1 : -1;
  std::vector<WholeTerm> left;
  std::vector<WholeTerm> right;
  for (const WholeTerm& term : terms) {
    const Int coefficient = term.coefficient * sign;
    if (subject != nullptr ? &term == subject : coefficient > 0)
      left.push_back({term.monomial, coefficient});
    else
      right.push_back({term.monomial, -coefficient});
  }
  return model::binary(Op::Eq, sumOfTerms(left, variables), sumOfTerms(right, variables));
}

} // namespace tacit::infer
