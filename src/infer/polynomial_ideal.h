#pragma once

#include "summary/polynomial_space.h"

#include <vector>

namespace tacit::infer {

/// What follows from some polynomials being zero, by Buchberger's algorithm with bounded work.
class PolynomialIdeal {
public:
  /// No consequence is derived by way of a degree above `maxDegree`.
  explicit PolynomialIdeal(unsigned maxDegree) : maxDegree_(maxDegree) {}

  void add(const summary::Polynomial& polynomial);
  /// Can miss a member once a bound has been hit, but never claims a false one.
  bool contains(const summary::Polynomial& polynomial) const;

private:
  summary::Polynomial remainder(const summary::Polynomial& polynomial) const;

  unsigned maxDegree_;
  /// Each has 1 as its leading coefficient.
  std::vector<summary::Polynomial> basis_;
};

} // namespace tacit::infer
