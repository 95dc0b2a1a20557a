#include "check/program.h"

#include "model/arithmetic.h"

#include <algorithm>
#include <bit>

namespace tacit::check {
namespace {

using model::Op;

Node withType(Node node, const model::Type& type) {
  if (type.isFloat()) node.sort = Node::Sort::Real;
  if (type.isPointer()) node.sort = Node::Sort::Pointer;
  node.pointeeSize = type.isPointer() ? type.pointeeSize : 0;
  return node;
}

} // namespace

NodeId ProgramBuilder::add(const Node& node) {
  const auto [entry, isNew] = known_.try_emplace(node, static_cast<NodeId>(program_.nodes.size()));
  if (isNew) program_.nodes.push_back(node);
  return entry->second;
}

std::optional<Int> ProgramBuilder::constantOf(NodeId id) const {
  const Node& node = program_[id];
  if (node.kind != Node::Kind::Constant || node.sort == Node::Sort::Real) return std::nullopt;
  return node.value;
}

NodeId ProgramBuilder::constant(Int value) {
  return add({.kind = Node::Kind::Constant, .value = value});
}

NodeId ProgramBuilder::real(double value) {
  return add({.kind = Node::Kind::Constant,
              .sort = Node::Sort::Real,
              .value = std::bit_cast<std::uint64_t>(value)});
}

NodeId ProgramBuilder::null() {
  return add({.kind = Node::Kind::Constant, .sort = Node::Sort::Pointer, .pointeeSize = 1});
}

NodeId ProgramBuilder::column(std::uint32_t position, const model::Type& type) {
  const bool isSigned = type.isIntegral() && type.isSigned;
  return add(withType({.kind = isSigned ? Node::Kind::Signed : Node::Kind::Unsigned, .a = position},
                      type));
}

NodeId ProgramBuilder::variable(std::uint32_t depth) {
  return add({.kind = Node::Kind::Variable, .a = depth});
}

NodeId ProgramBuilder::element(std::uint32_t sequence, NodeId index, const model::Type& type) {
  if (index == kAbsent || program_[index].sort != Node::Sort::Integer) return kAbsent;
  return add(withType({.kind = Node::Kind::Element, .a = sequence, .b = index}, type));
}

NodeId ProgramBuilder::textOrder(std::uint32_t first, std::uint32_t second) {
  return add({.kind = Node::Kind::TextOrder, .a = first, .b = second});
}

std::uint32_t ProgramBuilder::text(const std::string& bytes) {
  std::vector<std::string>& texts = program_.texts;
  const auto index = static_cast<std::uint32_t>(std::ranges::find(texts, bytes) - texts.begin());
  if (index == texts.size()) texts.push_back(bytes);
  return index;
}

NodeId ProgramBuilder::unary(Op op, NodeId operand) {
  if (op == Op::Not) return negation(truth(operand));
  if (op == Op::Negate && program_[operand].sort == Node::Sort::Real)
    return add({.kind = Node::Kind::Negate, .sort = Node::Sort::Real, .a = operand});
  if (program_[operand].sort != Node::Sort::Integer) return kAbsent;
  return arithmetic(Op::Sub, constant(op == Op::Negate ? 0 : -1), operand);
}

NodeId ProgramBuilder::truth(NodeId operand) {
  return program_[operand].isTruth() ? operand : compare(Op::Ne, operand, constant(0));
}

NodeId ProgramBuilder::negation(NodeId operand) {
  if (operand == kAbsent) return kAbsent;
  if (const auto value = constantOf(operand)) return constant(*value == 0 ? 1 : 0);
  const Node node = program_[operand];
  if (node.kind == Node::Kind::Not) return node.a;
  // With a NaN, `!(a < b)` is not `a >= b`.
  if (node.kind == Node::Kind::Compare && program_[node.a].sort != Node::Sort::Real &&
      program_[node.b].sort != Node::Sort::Real)
    return compare(model::negatedComparison(node.op), node.a, node.b);
  return add({.kind = Node::Kind::Not, .a = operand});
}

NodeId ProgramBuilder::compare(Op op, NodeId left, NodeId right) {
  if (left == kAbsent || right == kAbsent) return kAbsent;
  const auto first = constantOf(left);
  const auto second = constantOf(right);
  if (first && second) return constant(std::get<Int>(model::applyBinary(op, *first, *second)));
  const Node& node = program_[left];
  const bool isColumn = node.kind == Node::Kind::Signed || node.kind == Node::Kind::Unsigned;
  if (left == right && isColumn && node.sort != Node::Sort::Real)
    return compare(op, constant(0), constant(0));
  // One form for each comparison, so that a guard and a branch meet in one node.
  if (first || (!second && right < left))
    return compare(model::mirroredComparison(op), right, left);
  return add(
      {.kind = Node::Kind::Compare, .op = op, .a = left, .b = second ? constant(*second) : right});
}

NodeId ProgramBuilder::junction(Op op, NodeId left, NodeId right) {
  const bool decisive = op == Op::Or;
  for (const auto& [one, other] : {std::pair(left, right), std::pair(right, left)})
    if (const auto value = constantOf(one)) return (*value != 0) == decisive ? one : other;
  if (left == right) return left;
  return add({.kind = decisive ? Node::Kind::Or : Node::Kind::And, .a = left, .b = right});
}

NodeId ProgramBuilder::arithmetic(Op op, NodeId left, NodeId right) {
  if (left == kAbsent || right == kAbsent) return kAbsent;
  const auto first = constantOf(left);
  const auto second = constantOf(right);
  if (first && second) {
    const model::Operand result = model::applyBinary(op, *first, *second);
    if (const Int* value = std::get_if<Int>(&result)) return constant(*value);
  }
  const bool isReal =
      program_[left].sort == Node::Sort::Real || program_[right].sort == Node::Sort::Real;
  return add({.kind = Node::Kind::Binary,
              .sort = isReal ? Node::Sort::Real : Node::Sort::Integer,
              .op = op,
              .a = left,
              .b = right});
}

NodeId ProgramBuilder::asPointer(NodeId address, std::uint32_t pointeeSize) {
  if (address == kAbsent || program_[address].sort == Node::Sort::Real) return kAbsent;
  return add({.kind = Node::Kind::Wrap,
              .sort = Node::Sort::Pointer,
              .a = address,
              .b = 64,
              .pointeeSize = pointeeSize});
}

NodeId ProgramBuilder::pointerArithmetic(Op op, NodeId left, NodeId right) {
  if (program_[left].sort != Node::Sort::Pointer)
    return op == Op::Add ? pointerArithmetic(op, right, left) : kAbsent;
  const std::uint32_t size = program_[left].pointeeSize;
  if (size == 0) return kAbsent;
  if (program_[right].sort != Node::Sort::Pointer) {
    const NodeId bytes = size == 1 ? right : arithmetic(Op::Mul, right, constant(size));
    return asPointer(arithmetic(op, left, bytes), size);
  }
  if (op == Op::Add) return kAbsent;
  const NodeId bytes = arithmetic(op, left, right);
  return size == 1 ? bytes : arithmetic(Op::Div, bytes, constant(size));
}

NodeId ProgramBuilder::binary(Op op, NodeId left, NodeId right) {
  if (op == Op::And || op == Op::Or) return junction(op, truth(left), truth(right));
  if (model::isComparison(op)) return compare(op, left, right);
  const bool hasPointer =
      program_[left].sort == Node::Sort::Pointer || program_[right].sort == Node::Sort::Pointer;
  if (hasPointer && (op == Op::Add || op == Op::Sub)) return pointerArithmetic(op, left, right);
  return arithmetic(op, left, right);
}

NodeId ProgramBuilder::cast(const std::string& type, NodeId operand) {
  if (operand == kAbsent) return kAbsent;
  if (type.find('*') != std::string::npos) return asPointer(operand, model::pointeeSizeOf(type));
  const std::optional<model::Type> target = model::integerTypeNamed(type);
  if (target && target->kind == model::Type::Kind::Bool) return truth(operand);
  if (target && target->bits <= 64 && program_[operand].sort != Node::Sort::Real)
    return add({.kind = Node::Kind::Wrap,
                .a = operand,
                .b = target->bits,
                .c = target->isSigned ? 1U : 0U});
  return add({.kind = Node::Kind::Convert,
              .sort = target ? Node::Sort::Integer : Node::Sort::Real,
              .a = operand,
              .b = text(type)});
}

NodeId ProgramBuilder::conditional(NodeId condition, NodeId ifTrue, NodeId ifFalse) {
  const NodeId test = truth(condition);
  if (const auto value = constantOf(test)) return *value != 0 ? ifTrue : ifFalse;
  if (test == kAbsent || (ifTrue == kAbsent && ifFalse == kAbsent)) return kAbsent;
  const Node& first = program_[ifTrue];
  const Node& second = program_[ifFalse];
  return add({.kind = Node::Kind::Conditional,
              .sort = std::max(first.sort, second.sort),
              .a = test,
              .b = ifTrue,
              .c = ifFalse,
              .pointeeSize = std::max(first.pointeeSize, second.pointeeSize)});
}

NodeId ProgramBuilder::quantifier(bool forall, std::uint32_t depth, NodeId from, NodeId to,
                                  NodeId body) {
  for (const NodeId bound : {from, to})
    if (bound == kAbsent || program_[bound].sort != Node::Sort::Integer) return kAbsent;
  if (body == kAbsent) return kAbsent;
  return add({.kind = forall ? Node::Kind::Forall : Node::Kind::Exists,
              .a = from,
              .b = to,
              .c = truth(body),
              .value = depth});
}

} // namespace tacit::check
