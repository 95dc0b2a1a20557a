// Polynomials as people write them.
#pragma once

#include "model/expr.h"
#include "summary/polynomial_space.h"

#include <optional>
#include <span>
#include <vector>

namespace tacit::infer {

struct WholeTerm {
  summary::Monomial monomial;
  Int coefficient = 0;
};

/// The same equation in integers with no common factor, unless those are too large to be meant.
std::optional<std::vector<WholeTerm>> withWholeCoefficients(const summary::Polynomial& polynomial);

/// Whether its zeros among `rows` lie on a few planes, as those of `(x - y - 1) * (x - y - 2)` do.
/// It then only lists linear cases.
bool isFlatAt(const summary::Polynomial& polynomial,
              std::span<const std::vector<summary::Modular>> rows);

/// `sum(terms) == 0`, solved for a variable where that reads well, and otherwise with no minus.
model::Expr polynomialEquation(std::span<const WholeTerm> terms,
                               std::span<const model::Expr> variables);

} // namespace tacit::infer
