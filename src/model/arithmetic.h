// C's operators on the values that evaluation passes through.
#pragma once

#include "model/evaluate.h"

#include <memory>
#include <optional>
#include <string_view>
#include <variant>

namespace tacit::model {

/// An integer that does not fit an `Int`.
struct WideInteger;

/// `std::monostate` stands for no value, and every operation passes it on.
using Operand = std::variant<std::monostate, Int, double, Address,
                             std::shared_ptr<const WideInteger>, std::shared_ptr<const Elements>>;

/// Applies a comparison to anything that has C's six.
template <typename Value>
auto related(Op op, const Value& a, const Value& b) {
  switch (op) {
  case Op::Lt: return a < b;
  case Op::Le: return a <= b;
  case Op::Gt: return a > b;
  case Op::Ge: return a >= b;
  case Op::Eq: return a == b;
  default: return a != b;
  }
}

/// For `-` and `~`.
Operand applyUnary(Op op, const Operand& operand);
/// For the binary operators from `+` to `!=`.
Operand applyBinary(Op op, const Operand& left, const Operand& right);
Operand applyCast(std::string_view type, const Operand& operand);
std::optional<bool> truthOf(const Operand& operand);

} // namespace tacit::model
