// The expression language of contracts: C's operators over unbounded integers.
#pragma once

#include "base/integer.h"

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tacit::model {

/// Profiles store these numbers, so new operators go at the end.
enum class Op : std::uint8_t {
  Unknown,  ///< A value that was neither understood nor recorded.
  Integer,  ///< `text` may spell it: `'a'`, `true`, an enumerator.
  Float,    ///< `value` holds the bits of a double.
  String,   ///< `text` holds the bytes, unescaped.
  Null,     ///< `NULL`.
  Name,     ///< A variable, a function, `this` or `return`.
  Internal, ///< `$text`.
  Slot,     ///< Variable or temporary number `value` of a point's body. Never shown.
  Deref,
  AddressOf,
  Member, ///< `operand.text`. A member of a `Deref` prints with an arrow.
  Index,
  Negate,
  Not,
  Complement,
  Add,
  Sub,
  Mul,
  Div,
  Rem,
  Shl,
  Shr,
  BitAnd,
  BitOr,
  BitXor,
  Lt,
  Le,
  Gt,
  Ge,
  Eq,
  Ne,
  And,
  Or,
  Conditional,
  Cast, ///< `(text)operand`: `uint32_t`, `int8_t`, `int128_t`, `double`, `struct node *`.
  Call, ///< `text(operands)`: old, strlen, strcmp, len, min, max, forall, exists.
};

/// An immutable tree, cheap to copy and compared by structure.
class Expr {
public:
  Expr(); ///< `Op::Unknown`.
  Expr(Op op, std::vector<Expr> operands, std::string text = {}, Int value = 0);

  Op op() const { return node_->op; }
  bool is(Op op) const { return node_->op == op; }
  bool isCall(std::string_view function) const { return is(Op::Call) && text() == function; }
  const std::string& text() const { return node_->text; }
  Int value() const { return node_->value; }
  double real() const;
  std::span<const Expr> operands() const { return node_->operands; }
  const Expr& operator[](std::size_t index) const { return node_->operands[index]; }

  /// The number of nodes, counting shared ones each time.
  std::uint32_t size() const { return node_->size; }
  std::uint64_t hash() const { return node_->hash; }
  /// Whether any node has this operator. Constant time.
  bool contains(Op op) const { return ((node_->ops >> static_cast<unsigned>(op)) & 1U) != 0; }
  bool contains(const Expr& part) const;

  Expr withOperands(std::vector<Expr> operands) const;

  /// The spelling of an integer does not count.
  friend bool operator==(const Expr& a, const Expr& b);
  /// A total order that does not depend on addresses.
  friend bool operator<(const Expr& a, const Expr& b);

private:
  struct Node {
    Op op;
    std::uint32_t size;
    std::uint64_t hash;
    std::uint64_t ops;
    Int value;
    std::string text;
    std::vector<Expr> operands;
  };
  std::shared_ptr<const Node> node_;
};

Expr integer(Int value, std::string spelling = {});
Expr real(double value);
Expr stringLiteral(std::string bytes);
Expr null();
Expr name(std::string identifier);
Expr returned();
Expr internal(std::string identifier);
Expr slot(std::uint32_t index);
Expr unary(Op op, Expr operand);
Expr binary(Op op, Expr left, Expr right);
Expr member(Expr object, std::string field);
Expr cast(std::string type, Expr operand);
Expr call(std::string function, std::vector<Expr> arguments);
Expr old(Expr operand);

/// Joins with `&&` or `||`. No parts give `true` or `false`.
Expr conjunction(std::span<const Expr> parts);
Expr disjunction(std::span<const Expr> parts);

bool isComparison(Op op);
Op negatedComparison(Op op);  ///< `<` gives `>=`, which is right unless a side is NaN.
Op mirroredComparison(Op op); ///< `<` gives `>`.

/// Applies `step` to each operand. Shares `expr` if none changes.
Expr mapOperands(const Expr& expr, const std::function<Expr(const Expr&)>& step);
Expr replace(const Expr& expr, const Expr& from, const Expr& to);

/// `forall` or `exists`.
bool isQuantifier(const Expr& expr);
/// Like `replace`, but leaves alone the variable of that name that a quantifier binds.
Expr instantiate(const Expr& expr, const Expr& variable, const Expr& value);

} // namespace tacit::model

template <>
struct std::hash<tacit::model::Expr> {
  std::size_t operator()(const tacit::model::Expr& expr) const { return expr.hash(); }
};
