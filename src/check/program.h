// Expressions bound to the positions of one kind of row, in a form that is quick to evaluate.
#pragma once

#include "model/expr.h"
#include "model/type.h"

#include <compare>
#include <map>
#include <string>
#include <vector>

namespace tacit::check {

using NodeId = std::uint32_t;
/// Stands for every value that the row lacks.
inline constexpr NodeId kAbsent = 0;
/// How deep quantifiers may nest.
inline constexpr std::uint32_t kMostVariables = 8;

struct Node {
  enum class Kind : std::uint8_t {
    Absent,
    Constant,  ///< `value`, which for a real holds its bits.
    Signed,    ///< The word at position `a`.
    Unsigned,  ///< The same, which for a real holds its bits.
    Variable,  ///< Of the quantifier at depth `a`.
    Element,   ///< Number `b` of sequence `a`.
    TextOrder, ///< `strcmp` of sequences `a` and `b`.
    Binary,    ///< `a op b`, from `+` to `>>`, `&`, `|` and `^`.
    Negate,
    Wrap,    ///< The integer `a` cut to `b` bits, signed if `c`.
    Convert, ///< `a` cast to the type that text `b` names.
    Conditional,
    Compare, ///< `a op b`.
    Not,
    And,
    Or,
    Forall, ///< `c` for variable number `value` from `a` up to `b`.
    Exists,
  };
  enum class Sort : std::uint8_t { Integer, Pointer, Real };

  Kind kind = Kind::Absent;
  Sort sort = Sort::Integer;
  model::Op op = model::Op::Unknown;
  std::uint32_t a = 0;
  std::uint32_t b = 0;
  std::uint32_t c = 0;
  std::uint32_t pointeeSize = 0;
  Int value = 0;

  bool isTruth() const { return kind >= Kind::Compare; }
  friend auto operator<=>(const Node&, const Node&) = default;
};

struct Program {
  std::vector<Node> nodes{Node{}};
  /// Names of types, and string literals. Sequence numbers past the point's own mean these.
  std::vector<std::string> texts;

  const Node& operator[](NodeId id) const { return nodes[id]; }
};

/// Adds to a program. Equal expressions get one node, and what needs no row is worked out.
class ProgramBuilder {
public:
  const Program& program() const { return program_; }
  Program take() && { return std::move(program_); }

  NodeId constant(Int value);
  NodeId real(double value);
  NodeId null();
  NodeId column(std::uint32_t position, const model::Type& type);
  NodeId variable(std::uint32_t depth);
  NodeId element(std::uint32_t sequence, NodeId index, const model::Type& type);
  NodeId textOrder(std::uint32_t first, std::uint32_t second);
  std::uint32_t text(const std::string& bytes);

  NodeId unary(model::Op op, NodeId operand);
  /// Any binary operator. Pointers scale.
  NodeId binary(model::Op op, NodeId left, NodeId right);
  NodeId cast(const std::string& type, NodeId operand);
  NodeId asPointer(NodeId address, std::uint32_t pointeeSize);
  NodeId conditional(NodeId condition, NodeId ifTrue, NodeId ifFalse);
  NodeId quantifier(bool forall, std::uint32_t depth, NodeId from, NodeId to, NodeId body);
  /// `operand != 0`.
  NodeId truth(NodeId operand);

  std::optional<Int> constantOf(NodeId id) const;

private:
  NodeId add(const Node& node);
  NodeId compare(model::Op op, NodeId left, NodeId right);
  NodeId negation(NodeId operand);
  NodeId junction(model::Op op, NodeId left, NodeId right);
  NodeId arithmetic(model::Op op, NodeId left, NodeId right);
  NodeId pointerArithmetic(model::Op op, NodeId left, NodeId right);

  Program program_;
  std::map<Node, NodeId> known_;
};

} // namespace tacit::check
