#include "export/rom_chains.h"

#include <algorithm>
#include <tuple>

namespace tacit::exporting {
namespace {

using check::Node;
using check::NodeId;
using model::Op;

constexpr std::size_t kMostChains = 32;

/// The value that a node has where the chain succeeds. Where none does, it is absent.
using Cases = std::vector<std::pair<Chain, RomSum>>;

Chain both(Chain first, const Chain& second) {
  first.insert(second.begin(), second.end());
  return first;
}

bool isConstant(const RomSum& sum) { return sum.columns.empty() && sum.wrapped.empty(); }

bool isSatisfied(Op op, Int value) {
  switch (op) {
  case Op::Lt: return value < 0;
  case Op::Le: return value <= 0;
  case Op::Gt: return value > 0;
  case Op::Ge: return value >= 0;
  default: return (value == 0) == (op == Op::Eq);
  }
}

/// Follows the three truth values of `check::Machine`: an absent value makes a test neither true
/// nor false.
class ChainMaker {
public:
  ChainMaker(const check::Program& program, const model::Point& point,
             std::span<const model::ColumnId> columns, RomShape shape)
      : program_(program), point_(point), columns_(columns), shape_(shape) {}

  std::set<Chain> where(NodeId id, bool truth) const {
    const Node& node = program_[id];
    if (node.kind == Node::Kind::Not) return where(node.a, !truth);
    if (node.kind == Node::Kind::And || node.kind == Node::Kind::Or) {
      if ((node.kind == Node::Kind::And) == truth)
        return product(where(node.a, truth), where(node.b, truth));
      std::set<Chain> either = where(node.a, truth);
      either.merge(where(node.b, truth));
      return either;
    }
    if (node.kind == Node::Kind::Forall || node.kind == Node::Kind::Exists)
      throw Misfit("it reads the elements of an array or string");
    const bool compares = node.kind == Node::Kind::Compare;
    const Op op = compares ? node.op : Op::Ne;
    std::set<Chain> chains;
    for (auto& [chain, sum] : compares ? difference(node) : cases(id)) {
      const Op wanted = truth ? op : model::negatedComparison(op);
      if (!isConstant(sum)) chain.emplace(wanted, sum);
      if (!isConstant(sum) || isSatisfied(wanted, sum.constant)) chains.insert(chain);
    }
    return chains;
  }

  static std::set<Chain> product(const std::set<Chain>& left, const std::set<Chain>& right) {
    requireFew(left.size() * right.size());
    std::set<Chain> chains;
    for (const Chain& first : left)
      for (const Chain& second : right) chains.insert(both(first, second));
    return chains;
  }

private:
  static void requireFew(std::size_t count) {
    if (count > kMostChains) throw Misfit("it has too many cases");
  }

  static Int bounded(Int value, unsigned bits) {
    if (value == kIntMin || magnitude(value) >= Int{1} << (bits - 1))
      throw Misfit("a coefficient or constant is too large");
    return value;
  }

  RomSum plus(RomSum sum, const RomSum& other, Int scale) const {
    bounded(scale, kRomCoefficientBits);
    sum.constant =
        bounded(sum.constant + (other.constant * scale), shape_.width + kRomCoefficientBits);
    for (const auto& [column, coefficient] : other.columns) {
      Int& total = sum.columns[column];
      total = bounded(total + (coefficient * scale), kRomCoefficientBits);
      if (total == 0) sum.columns.erase(column);
    }
    for (WrappedSum each : other.wrapped) {
      each.coefficient = bounded(each.coefficient * scale, kRomCoefficientBits);
      sum.wrapped.push_back(std::move(each));
    }
    return sum;
  }

  RomSum wrap(const RomSum& sum, unsigned bits, bool isSigned) const {
    if (bits > shape_.width) throw Misfit("a value is wider than a word");
    return bits == 0 ? RomSum() : RomSum{.wrapped = {{1, bits, isSigned, sum}}};
  }

  /// A run of ones in the mask is the difference of two wraps.
  RomSum masked(const RomSum& sum, Int mask) const {
    if (mask < 0) return plus(sum, masked(sum, ~mask), -1);
    RomSum result;
    for (unsigned bit = 0; mask >> bit != 0; ++bit) {
      const bool isSet = ((mask >> bit) & 1) != 0;
      if (isSet != (((mask >> (bit + 1)) & 1) != 0))
        result = plus(std::move(result), wrap(sum, bit + 1, false), isSet ? 1 : -1);
    }
    return result;
  }

  RomSum applied(Op op, const RomSum& left, const RomSum& right) const {
    if (op == Op::Add || op == Op::Sub) return plus(left, right, op == Op::Add ? 1 : -1);
    if ((op == Op::Mul || op == Op::BitAnd) && isConstant(left) && !isConstant(right))
      return applied(op, right, left);
    const Int operand = right.constant;
    if (isConstant(right) && op == Op::Mul) return plus({}, left, operand);
    if (isConstant(right) && op == Op::BitAnd) return masked(left, operand);
    if (isConstant(right) && op == Op::Shl && operand >= 0 && operand < kRomCoefficientBits)
      return plus({}, left, Int{1} << operand);
    throw Misfit("it is not linear");
  }

  Cases combined(Op op, NodeId left, NodeId right) const {
    const Cases firsts = cases(left);
    const Cases seconds = cases(right);
    requireFew(firsts.size() * seconds.size());
    Cases all;
    for (const auto& [firstChain, first] : firsts)
      for (const auto& [secondChain, second] : seconds)
        all.emplace_back(both(firstChain, secondChain), applied(op, first, second));
    return all;
  }

  Cases difference(const Node& comparison) const {
    // Whatever the sign, a remainder by a power of two is zero just if the low bits are.
    const Node& left = program_[comparison.a];
    const Node& right = program_[comparison.b];
    const bool testsRemainder = (comparison.op == Op::Eq || comparison.op == Op::Ne) &&
                                left.kind == Node::Kind::Binary && left.op == Op::Rem &&
                                right.kind == Node::Kind::Constant && right.value == 0 &&
                                program_[left.b].kind == Node::Kind::Constant;
    const Int modulus = testsRemainder ? program_[left.b].value : 0;
    if (modulus <= 0 || (modulus & (modulus - 1)) != 0 || left.sort == Node::Sort::Real)
      return combined(Op::Sub, comparison.a, comparison.b);
    Cases all = cases(left.a);
    for (auto& [chain, sum] : all) sum = masked(sum, modulus - 1);
    return all;
  }

  Cases chosen(NodeId test, const Cases& ifTrue, const Cases& ifFalse) const {
    Cases all;
    for (const bool truth : {true, false})
      for (const Chain& condition : where(test, truth))
        for (const auto& [chain, sum] : truth ? ifTrue : ifFalse)
          all.emplace_back(both(condition, chain), sum);
    requireFew(all.size());
    return all;
  }

  Cases constant(Int value) const {
    return {{{}, {.constant = bounded(value, shape_.width + kRomCoefficientBits)}}};
  }

  Cases cases(NodeId id) const {
    const Node& node = program_[id];
    if (node.sort == Node::Sort::Real) throw Misfit("it computes with floats");
    if (node.isTruth()) return chosen(id, constant(1), constant(0));
    switch (node.kind) {
    case Node::Kind::Absent: return {};
    case Node::Kind::Constant: return constant(node.value);
    case Node::Kind::Signed:
    case Node::Kind::Unsigned: {
      const model::ColumnId column = columns_[node.a];
      if (std::min<unsigned>(point_.columns[column].type.bits, 64) > shape_.width)
        throw Misfit("a value is wider than a word");
      return {{{}, {.columns = {{column, 1}}}}};
    }
    case Node::Kind::Binary: return combined(node.op, node.a, node.b);
    case Node::Kind::Conditional: return chosen(node.a, cases(node.b), cases(node.c));
    case Node::Kind::Wrap: {
      Cases all = cases(node.a);
      for (auto& [chain, sum] : all) sum = wrap(sum, node.b, node.c != 0);
      return all;
    }
    case Node::Kind::Convert: cases(node.a); throw Misfit("a value is wider than a word");
    default: throw Misfit("it reads the elements of an array or string");
    }
  }

  const check::Program& program_;
  const model::Point& point_;
  std::span<const model::ColumnId> columns_;
  RomShape shape_;
};

} // namespace

std::strong_ordering RomSum::operator<=>(const RomSum& other) const {
  if (const auto order = std::tie(constant, columns) <=> std::tie(other.constant, other.columns);
      std::is_neq(order))
    return order;
  return std::lexicographical_compare_three_way(
      wrapped.begin(), wrapped.end(), other.wrapped.begin(), other.wrapped.end(),
      [](const WrappedSum& a, const WrappedSum& b) {
        return std::tie(a.coefficient, a.bits, a.isSigned, a.sum) <=>
               std::tie(b.coefficient, b.bits, b.isSigned, b.sum);
      });
}

std::set<Chain> violationsOf(const check::Program& program, const check::Route::Check& check,
                             const model::Point& point, std::span<const model::ColumnId> columns,
                             RomShape shape) {
  const ChainMaker maker(program, point, columns, shape);
  return ChainMaker::product(maker.where(check.guard, true), maker.where(check.holds, false));
}

} // namespace tacit::exporting
