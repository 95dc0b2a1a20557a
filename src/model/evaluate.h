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
/// `$parse`. It is asked about each part that is not a literal or plain arithmetic, outermost
/// first.
///
/// - Inside `old(...)`, each part is asked about inside its own `old`: for `old(a + *p)`, first the
///   whole, then `old(a)` and `old(*p)`.
/// - To index `e` or take its `len` or `strlen`, `elements(e)` is asked for, since `e` itself may
///   be an address: for `old(a[k])`, `elements(old(a))`. A string's elements need no final zero.
/// - For `head[k].value`, a field of each node of a list, it is `elements(head, value)`.
/// - A quantifier's variable is replaced by its value: `a[3].key`.
using Environment = std::function<std::optional<Value>(const Expr&)>;

/// Integers are unbounded on the way. Gives nothing for an absent value, a division by zero, an
/// index out of range, or a final result beyond 128 bits. `&&`, `||` and `?:` are lazy, and
/// either side of `&&` or `||` can decide it alone.
std::optional<Value> evaluate(const Expr& expr, const Environment& environment);

std::optional<bool> evaluateTruth(const Expr& expr, const Environment& environment);

} // namespace tacit::model
