#pragma once

#include "model/expr.h"

#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace tacit::model {

struct Address {
  std::uint64_t bytes = 0;
  std::uint32_t pointeeSize = 1;
};

/// The elements of an array, string, container or list.
using Elements = std::vector<std::variant<Int, double>>;

using Value = std::variant<Int, double, Address, Elements>;

/// Gives the value of an expression that was recorded, such as `n`, `p->len`, `old(a[i])` or
/// `$parse`. It is asked about each part that is not a literal or plain arithmetic, outermost first.
using Environment = std::function<std::optional<Value>(const Expr&)>;

/// Integers are unbounded on the way. Gives nothing for an absent value, a division by zero, an
/// index out of range, or a final result beyond 128 bits. `&&`, `||` and `?:` are lazy.
std::optional<Value> evaluate(const Expr& expr, const Environment& environment);

std::optional<bool> evaluateTruth(const Expr& expr, const Environment& environment);

} // namespace tacit::model
