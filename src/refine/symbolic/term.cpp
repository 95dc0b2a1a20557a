#include "refine/symbolic/term.h"

#include <llvm/ADT/APFloat.h>
#include <llvm/ADT/APSInt.h>
#include <llvm/ADT/Hashing.h>
#include <llvm/ADT/STLExtras.h>

#include <unordered_set>

namespace tacit::symbolic {
namespace {

using llvm::APFloat;

constexpr unsigned kMostLeaves = 16;
constexpr auto kNearest = APFloat::rmNearestTiesToEven;

struct NodeHash {
  std::size_t operator()(const Node& node) const {
    return llvm::hash_combine(node.kind, node.bits, node.detail, node.operands[0], node.operands[1],
                              node.operands[2], node.value);
  }
};

struct SameNode {
  bool operator()(const Node& a, const Node& b) const {
    return a.kind == b.kind && a.bits == b.bits && a.detail == b.detail && a.granule == b.granule &&
           a.operands == b.operands && a.value == b.value;
  }
};

/// Never destroyed, since freeing millions of nodes would only delay the exit.
std::unordered_set<Node, NodeHash, SameNode>& allNodes() {
  static auto* const nodes = new std::unordered_set<Node, NodeHash, SameNode>;
  return *nodes;
}

unsigned zerosOf(const Node& node) {
  const auto [a, b, c] = node.operands;
  switch (node.kind) {
  case Kind::Constant: return node.value.countr_zero();
  case Kind::Or:
  case Kind::Add:
  case Kind::Sub:
  case Kind::Advance: return std::min(a->zeros, b->zeros);
  case Kind::And: return std::max(a->zeros, b->zeros);
  case Kind::Mul: return a->zeros + b->zeros;
  case Kind::Shl: return a->zeros + (b->isConstant() ? b->value.getLimitedValue(node.bits) : 0);
  case Kind::Choice: return std::min(b->zeros, c->zeros);
  case Kind::ZExt:
  case Kind::SExt: return a->zeros;
  case Kind::Concat: return b->zeros;
  default: return 0;
  }
}

unsigned spanOf(const Node& node) {
  const auto [a, b, c] = node.operands;
  switch (node.kind) {
  case Kind::Constant: return node.value.getActiveBits();
  case Kind::And: return std::min(a->span, b->span);
  case Kind::Or:
  case Kind::Xor: return std::max(a->span, b->span);
  case Kind::Add: return std::max(a->span, b->span) + 1;
  case Kind::Mul: return a->span + b->span;
  case Kind::LShr: return a->span - (b->isConstant() ? b->value.getLimitedValue(a->span) : 0);
  case Kind::Choice: return std::max(b->span, c->span);
  case Kind::ZExt: return a->span;
  case Kind::Extract: return node.detail == 0 ? a->span : node.bits;
  default: return node.bits;
  }
}

unsigned signedSpanOf(const Node& node) {
  const auto [a, b, c] = node.operands;
  switch (node.kind) {
  case Kind::Constant: return node.value.getSignificantBits();
  case Kind::Add:
  case Kind::Sub: return std::max(a->signedSpan, b->signedSpan) + 1;
  case Kind::Mul: return a->signedSpan + b->signedSpan;
  case Kind::Choice: return std::max(b->signedSpan, c->signedSpan);
  case Kind::SExt: return a->signedSpan;
  default: return node.bits;
  }
}

void describe(Node& node) {
  node.serial = allNodes().size();
  node.zeros = std::min(zerosOf(node), node.bits);
  node.span = std::clamp(spanOf(node), 1U, node.bits);
  node.signedSpan = std::min({signedSpanOf(node), node.span + 1, node.bits});
  if (node.isConstant()) node.leaves = 1;
  if (!node.is(Kind::Choice)) return;
  const unsigned first = node.operands[1]->leaves;
  const unsigned second = node.operands[2]->leaves;
  if (first != 0 && second != 0 && first + second <= kMostLeaves) node.leaves = first + second;
}

const llvm::fltSemantics& formatOf(unsigned bits) {
  return bits == 32 ? APFloat::IEEEsingle() : APFloat::IEEEdouble();
}

APInt computeFloat(const Node& node, llvm::ArrayRef<APInt> in) {
  if (node.is(Kind::FromInteger)) {
    APFloat result(formatOf(node.bits));
    result.convertFromAPInt(in[0], /*IsSigned=*/true, kNearest);
    return result.bitcastToAPInt();
  }
  APFloat a(formatOf(in[0].getBitWidth()), in[0]);
  const APFloat b(a.getSemantics(), in.back());
  bool isExact = false;
  switch (node.kind) {
  case Kind::FAdd: return (a + b).bitcastToAPInt();
  case Kind::FSub: return (a - b).bitcastToAPInt();
  case Kind::FMul: return (a * b).bitcastToAPInt();
  case Kind::FDiv: return (a / b).bitcastToAPInt();
  case Kind::FEqual: return APInt(1, a == b ? 1 : 0);
  case Kind::FLess: return APInt(1, a < b ? 1 : 0);
  case Kind::FResize: a.convert(formatOf(node.bits), kNearest, &isExact); return a.bitcastToAPInt();
  default: break;
  }
  llvm::APSInt whole(node.bits, /*isUnsigned=*/false);
  a.convertToInteger(whole, APFloat::rmTowardZero, &isExact);
  return std::move(whole);
}

/// As SMT-LIB defines it, so that the solver and `compute` agree.
APInt divideByZero(Kind kind, const APInt& dividend) {
  if (kind == Kind::URem || kind == Kind::SRem) return dividend;
  const unsigned bits = dividend.getBitWidth();
  return kind == Kind::SDiv && dividend.isNegative() ? APInt(bits, 1) : APInt::getAllOnes(bits);
}

} // namespace

llvm::ArrayRef<Term> Node::parts() const {
  return llvm::ArrayRef<Term>(operands).take_front(llvm::find(operands, nullptr) -
                                                   operands.begin());
}

APInt compute(const Node& node, llvm::ArrayRef<APInt> operands) {
  if (node.kind >= Kind::FAdd) return computeFloat(node, operands);
  const APInt& a = operands.front();
  const APInt& b = operands.back();
  if (node.kind >= Kind::UDiv && node.kind <= Kind::SRem && b.isZero())
    return divideByZero(node.kind, a);
  switch (node.kind) {
  case Kind::Not: return ~a;
  case Kind::And: return a & b;
  case Kind::Or: return a | b;
  case Kind::Xor: return a ^ b;
  case Kind::Mul: return a * b;
  case Kind::Sub: return a - b;
  case Kind::UDiv: return a.udiv(b);
  case Kind::SDiv: return a.sdiv(b);
  case Kind::URem: return a.urem(b);
  case Kind::SRem: return a.srem(b);
  case Kind::Shl: return a.shl(b);
  case Kind::LShr: return a.lshr(b);
  case Kind::AShr: return a.ashr(b);
  case Kind::Equal: return APInt(1, a == b ? 1 : 0);
  case Kind::ULess: return APInt(1, a.ult(b) ? 1 : 0);
  case Kind::SLess: return APInt(1, a.slt(b) ? 1 : 0);
  case Kind::Choice: return a.isOne() ? operands[1] : b;
  case Kind::Extract: return a.extractBits(node.bits, node.detail);
  case Kind::Concat: return a.concat(b);
  case Kind::ZExt: return a.zext(node.bits);
  case Kind::SExt: return a.sext(node.bits);
  default: return a + b;
  }
}

Term intern(Node node) {
  if (node.kind > Kind::Initial && llvm::all_of(node.parts(), std::mem_fn(&Node::isConstant))) {
    llvm::SmallVector<APInt, 3> values;
    for (const Term part : node.parts()) values.push_back(part->value);
    return constant(compute(node, values));
  }
  if (const auto known = allNodes().find(node); known != allNodes().end()) return &*known;
  describe(node);
  return &*allNodes().insert(std::move(node)).first;
}

Term constant(const APInt& value) { return intern({.bits = value.getBitWidth(), .value = value}); }

Term unknown(unsigned bits) {
  return intern({.kind = Kind::Unknown, .bits = bits, .detail = allNodes().size()});
}

void visitInOrder(Term root, llvm::function_ref<bool(Term)> isDone,
                  llvm::function_ref<void(Term)> visit) {
  if (isDone(root)) return;
  llvm::SmallVector<std::pair<Term, unsigned>, 32> stack{{root, 0}};
  while (!stack.empty()) {
    const auto [term, next] = stack.back();
    if (next == term->operands.size() || term->operands[next] == nullptr) {
      visit(term);
      stack.pop_back();
      continue;
    }
    ++stack.back().second;
    if (!isDone(term->operands[next])) stack.emplace_back(term->operands[next], 0);
  }
}

} // namespace tacit::symbolic
