// Generators of expressions, for use inside a RapidCheck property.
#pragma once

#include "model/expr.h"

#include <rapidcheck.h>

#include <vector>

namespace tacit::test {

/// From `low` to `high`, both included, at any test size.
inline int pickBetween(int low, int high) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(low, high + 1));
}

template <typename T>
T pickFrom(const std::vector<T>& items) {
  return items[pickBetween(0, static_cast<int>(items.size()) - 1)];
}

inline model::Op pickOp(model::Op first, model::Op last) {
  return static_cast<model::Op>(pickBetween(static_cast<int>(first), static_cast<int>(last)));
}

/// Any operators on integers, over the given leaves.
inline model::Expr randomArithmetic(const std::vector<model::Expr>& leaves, int depth) {
  using model::Op;
  if (depth == 0) return pickFrom(leaves);
  const auto part = [&] { return randomArithmetic(leaves, pickBetween(0, depth - 1)); };
  switch (pickBetween(0, 9)) {
  case 0: return model::unary(pickOp(Op::Negate, Op::Complement), part());
  case 1: return {Op::Conditional, {part(), part(), part()}};
  case 2:
    return model::cast(pickFrom<std::string>({"uint2_t", "int3_t", "uint8_t", "bool"}), part());
  case 3: return model::call(pickFrom<std::string>({"min", "max"}), {part(), part()});
  default: return {pickOp(Op::Add, Op::Or), {part(), part()}};
  }
}

} // namespace tacit::test
