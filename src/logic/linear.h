// Sums of integer multiples of terms.
#pragma once

#include "logic/solver.h"
#include "model/expr.h"

#include <vector>

namespace tacit::logic {

enum class Sort : std::uint8_t { Integer, Float, Pointer };

/// A place of unknown type is an array, which decays to a pointer.
Sort sortOf(const model::Expr& expr, const TypeOf& types);

struct Term {
  model::Expr factor;
  Int coefficient = 1;
};

/// A pointer counts in elements. The difference of two pointers is a single factor.
struct Linear {
  /// In the order that they were met, none with a coefficient of zero.
  std::vector<Term> terms;
  Int constant = 0;
  /// How the source wrote the constant's magnitude, if it did: `'0'`.
  std::string spelling;

  /// Adds `other * scale`. False, leaving this unusable, if a number overflows.
  bool add(const Linear& other, Int scale);
  bool isZero() const { return terms.empty() && constant == 0; }
};

/// Whatever is not linear, which includes all float arithmetic, is a factor.
Linear linearOf(const model::Expr& expr, const TypeOf& types);
/// `left - right`, in which two pointers stay separate factors.
Linear differenceOf(const model::Expr& left, const model::Expr& right, const TypeOf& types);

model::Expr toExpr(const Linear& sum, const TypeOf& types);

} // namespace tacit::logic
