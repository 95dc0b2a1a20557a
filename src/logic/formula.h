// Expressions in Z3's terms. Formulas are linear and free of quantifiers, where Z3 keeps to its
// limit on effort. What lies beyond is an unknown function, with lemmas that are always true of it.
#pragma once

#include "model/expr.h"

#include <z3++.h>

#include <optional>
#include <vector>

namespace tacit::logic {

/// The value of an expression: a Boolean, an integer, or for a float a real in the same order.
struct Symbolic {
  z3::expr value;
  /// Only for a float.
  std::optional<z3::expr> isNan = {};
  /// Only for a pointer, whose value is in bytes.
  std::optional<std::uint32_t> pointeeSize = {};
};

/// `result` stands for `left op right`, which is not linear.
struct Abstraction {
  model::Op op;
  z3::expr left;
  z3::expr right;
  z3::expr result;
};

/// `truth` stands for a `forall` or `exists`. Its instances depend on the other formulas in hand.
struct Quantified {
  model::Expr expr;
  /// How many `old`s enclose it.
  unsigned age;
  z3::expr truth;
  z3::expr from;
  z3::expr to;
};

/// What a translation gathers on the way.
struct Background {
  std::vector<z3::expr> lemmas;
  std::vector<Abstraction> abstractions;
  std::vector<Quantified> quantifiers;
  /// The subscripts that appear, at which quantifiers are worth instantiating.
  std::vector<z3::expr> indices;
  std::vector<z3::expr> variables;
  /// Whether every model is a real state.
  bool exact = true;
};

struct Formula {
  z3::expr truth;
  Background background;
};

z3::expr numeral(z3::context& context, Int value);
/// Gives nothing unless it is an integer numeral that fits.
std::optional<Int> numeralValue(const z3::expr& expr);

/// Applies the function of that name, or with no arguments gives the constant.
z3::expr unknownFunction(const std::string& name, const std::vector<z3::expr>& arguments,
                         const z3::sort& range);

/// C's binary operators from `+` to `^`, on integers.
z3::expr integerOperation(model::Op op, const z3::expr& a, const z3::expr& b,
                          Background& background);
/// As a cast to an integer type does.
z3::expr wrapTo(unsigned bits, bool isSigned, const z3::expr& value);

} // namespace tacit::logic
