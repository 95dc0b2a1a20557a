#include "model/expr.h"

#include "base/hash.h"

#include <algorithm>
#include <bit>

namespace tacit::model {
namespace {

constexpr std::uint64_t kLargestSize = 1U << 30U;

Expr joinWith(Op op, std::span<const Expr> parts) {
  Expr joined = parts.front();
  for (const Expr& part : parts.subspan(1)) joined = binary(op, joined, part);
  return joined;
}

} // namespace

Expr::Expr() {
  static const Expr unknown(Op::Unknown, {});
  node_ = unknown.node_;
}

Expr::Expr(Op op, std::vector<Expr> operands, std::string text, Int value) {
  std::uint64_t hash = mixHash(static_cast<std::uint64_t>(op) << 8U, 1);
  hash = mixHash(hash, static_cast<std::uint64_t>(value));
  if (op != Op::Integer && !text.empty()) hash = mixHash(hash, stableHash(text));
  std::uint64_t size = 1;
  std::uint64_t ops = std::uint64_t{1} << static_cast<unsigned>(op);
  for (const Expr& operand : operands) {
    hash = mixHash(hash, operand.hash());
    size += operand.size();
    ops |= operand.node_->ops;
  }
  node_ = std::make_shared<const Node>(op, static_cast<std::uint32_t>(std::min(size, kLargestSize)),
                                       hash, ops, value, std::move(text), std::move(operands));
}

double Expr::real() const { return std::bit_cast<double>(static_cast<std::uint64_t>(value())); }

bool Expr::contains(const Expr& part) const {
  if (size() <= part.size()) return *this == part;
  return std::ranges::any_of(operands(), [&](const Expr& e) { return e.contains(part); });
}

Expr Expr::withOperands(std::vector<Expr> operands) const {
  return {op(), std::move(operands), text(), value()};
}

bool operator==(const Expr& a, const Expr& b) {
  if (a.node_ == b.node_) return true;
  return a.hash() == b.hash() && a.op() == b.op() && a.value() == b.value() &&
         (a.is(Op::Integer) || a.text() == b.text()) &&
         std::ranges::equal(a.operands(), b.operands());
}

bool operator<(const Expr& a, const Expr& b) {
  if (a.op() != b.op()) return a.op() < b.op();
  if (a.value() != b.value()) return a.value() < b.value();
  const auto [left, right] = std::ranges::mismatch(a.operands(), b.operands());
  if (right == b.operands().end())
    return left == a.operands().end() && !a.is(Op::Integer) && a.text() < b.text();
  return left == a.operands().end() || *left < *right;
}

Expr integer(Int value, std::string spelling) {
  return {Op::Integer, {}, std::move(spelling), value};
}
Expr real(double value) { return {Op::Float, {}, {}, std::bit_cast<std::uint64_t>(value)}; }
Expr stringLiteral(std::string bytes) { return {Op::String, {}, std::move(bytes)}; }
Expr null() { return {Op::Null, {}}; }
Expr name(std::string identifier) { return {Op::Name, {}, std::move(identifier)}; }
Expr returned() { return name("return"); }
Expr internal(std::string identifier) { return {Op::Internal, {}, std::move(identifier)}; }
Expr slot(std::uint32_t index) { return {Op::Slot, {}, {}, index}; }
Expr unary(Op op, Expr operand) { return {op, {std::move(operand)}}; }
Expr binary(Op op, Expr left, Expr right) { return {op, {std::move(left), std::move(right)}}; }
Expr member(Expr object, std::string field) {
  return {Op::Member, {std::move(object)}, std::move(field)};
}
Expr cast(std::string type, Expr operand) {
  return {Op::Cast, {std::move(operand)}, std::move(type)};
}
Expr call(std::string function, std::vector<Expr> arguments) {
  return {Op::Call, std::move(arguments), std::move(function)};
}
Expr old(Expr operand) { return call("old", {std::move(operand)}); }

Expr conjunction(std::span<const Expr> parts) {
  return parts.empty() ? integer(1, "true") : joinWith(Op::And, parts);
}

Expr disjunction(std::span<const Expr> parts) {
  return parts.empty() ? integer(0, "false") : joinWith(Op::Or, parts);
}

bool isComparison(Op op) { return op >= Op::Lt && op <= Op::Ne; }

Op negatedComparison(Op op) {
  switch (op) {
  case Op::Lt: return Op::Ge;
  case Op::Le: return Op::Gt;
  case Op::Gt: return Op::Le;
  case Op::Ge: return Op::Lt;
  case Op::Eq: return Op::Ne;
  default: return Op::Eq;
  }
}

Op mirroredComparison(Op op) {
  switch (op) {
  case Op::Lt: return Op::Gt;
  case Op::Le: return Op::Ge;
  case Op::Gt: return Op::Lt;
  case Op::Ge: return Op::Le;
  default: return op;
  }
}

Expr mapOperands(const Expr& expr, const std::function<Expr(const Expr&)>& step) {
  if (expr.operands().empty()) return expr;
  std::vector<Expr> operands;
  operands.reserve(expr.operands().size());
  bool changed = false;
  for (const Expr& operand : expr.operands()) {
    operands.push_back(step(operand));
    // Identity, not equality: a new spelling of the same integer is a change.
    changed = changed || &operands.back().text() != &operand.text();
  }
  return changed ? expr.withOperands(std::move(operands)) : expr;
}

Expr replace(const Expr& expr, const Expr& from, const Expr& to) {
  if (expr.size() <= from.size()) return expr == from ? to : expr;
  return mapOperands(expr, [&](const Expr& operand) { return replace(operand, from, to); });
}

bool isQuantifier(const Expr& expr) { return expr.isCall("forall") || expr.isCall("exists"); }

Expr instantiate(const Expr& expr, const Expr& variable, const Expr& value) {
  if (expr == variable) return value;
  if (isQuantifier(expr) && expr[0] == variable)
    return expr.withOperands({variable, instantiate(expr[1], variable, value),
                              instantiate(expr[2], variable, value), expr[3]});
  return mapOperands(expr, [&](const Expr& part) { return instantiate(part, variable, value); });
}

} // namespace tacit::model
