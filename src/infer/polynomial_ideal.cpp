#include "infer/polynomial_ideal.h"

#include <algorithm>
#include <map>
#include <optional>

namespace tacit::infer {
namespace {

using summary::Modular;
using summary::Monomial;
using summary::Polynomial;
using TermMap = std::map<Monomial, Modular, std::greater<>>;

constexpr std::size_t kMaxBasis = 64;

template <typename Combine>
Monomial combinedExponents(const Monomial& a, const Monomial& b, Combine combine) {
  Monomial result;
  for (std::size_t i = 0; i < result.exponents.size(); ++i) {
    result.exponents[i] = static_cast<std::uint8_t>(combine(a.exponents[i], b.exponents[i]));
    result.degree += result.exponents[i];
  }
  return result;
}

/// Adds the multiple of `polynomial` whose leading term is `leading`.
void addMultiple(TermMap& sum, const Polynomial& polynomial, const summary::Term& leading) {
  const Monomial shift = combinedExponents(leading.monomial, polynomial[0].monomial, std::minus{});
  for (const summary::Term& term : polynomial) {
    const auto place = sum.try_emplace(combinedExponents(term.monomial, shift, std::plus{})).first;
    place->second = place->second + term.coefficient * leading.coefficient;
    if (place->second.isZero()) sum.erase(place);
  }
}

/// What is left when the leading terms are made to cancel, if that can be news.
std::optional<Polynomial> sPolynomial(const Polynomial& a, const Polynomial& b,
                                      unsigned maxDegree) {
  const Monomial common = combinedExponents(a[0].monomial, b[0].monomial, std::ranges::max);
  if (common.degree > maxDegree || common.degree == a[0].monomial.degree + b[0].monomial.degree)
    return std::nullopt;
  TermMap sum;
  addMultiple(sum, a, {common, Modular(1)});
  addMultiple(sum, b, {common, Modular(-1)});
  Polynomial result;
  for (const auto& [monomial, coefficient] : sum) result.push_back({monomial, coefficient});
  return result;
}

} // namespace

Polynomial PolynomialIdeal::remainder(const Polynomial& polynomial) const {
  TermMap rest;
  for (const summary::Term& term : polynomial) rest.emplace(term.monomial, term.coefficient);
  Polynomial result;
  while (!rest.empty()) {
    const summary::Term top{rest.begin()->first, rest.begin()->second};
    const auto divisor = std::ranges::find_if(
        basis_, [&](const Polynomial& member) { return member[0].monomial.divides(top.monomial); });
    if (divisor != basis_.end()) {
      addMultiple(rest, *divisor, {top.monomial, -top.coefficient});
    } else {
      result.push_back(top);
      rest.erase(rest.begin());
    }
  }
  return result;
}

void PolynomialIdeal::add(const Polynomial& polynomial) {
  std::multimap<Monomial, Polynomial> pending{{Monomial{}, polynomial}};
  while (!pending.empty()) {
    Polynomial next = remainder(pending.extract(pending.begin()).mapped());
    if (next.empty()) continue;
    const Modular scale = next[0].coefficient.inverse();
    for (summary::Term& term : next) term.coefficient = term.coefficient * scale;
    basis_.push_back(next);
    if (basis_.size() > kMaxBasis) return;
    for (const Polynomial& member : basis_) {
      const auto consequence = sPolynomial(member, next, maxDegree_);
      if (consequence && !consequence->empty())
        pending.emplace(consequence->front().monomial, *consequence);
    }
  }
}

bool PolynomialIdeal::contains(const Polynomial& polynomial) const {
  return remainder(polynomial).empty();
}

} // namespace tacit::infer
