// Bit-vector terms. Equal terms are one node, so they compare by address. A condition has one bit,
// a float is its IEEE bits, and a pointer is an address.
#pragma once

#include <llvm/ADT/APInt.h>
#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/SmallVector.h>

#include <array>
#include <cstdint>

namespace tacit::symbolic {

using llvm::APInt;
using ObjectId = std::uint32_t;

enum class Kind : std::uint8_t {
  Constant,
  Unknown, ///< A value of its own, about which nothing is known.
  Initial, ///< What object `detail` held at first, at the offset that is the operand.
  Not,
  And,
  Or,
  Xor,
  Add,
  Mul,
  Sub,
  UDiv,
  SDiv,
  URem,
  SRem,
  Shl,
  LShr,
  AShr,
  Equal,
  ULess,
  SLess,
  Choice,
  Extract, ///< From bit `detail` up.
  Concat,  ///< The high part comes first.
  ZExt,
  SExt,
  Advance, ///< A sum that stays in the object which its first operand points into.
  FAdd,
  FSub,
  FMul,
  FDiv,
  FEqual,
  FLess,
  FResize,
  FromInteger, ///< Of a signed one.
  ToInteger,   ///< To a signed one, which must be able to hold it.
};

struct Node;
using Term = const Node*;

struct Node {
  Kind kind = Kind::Constant;
  unsigned bits = 0;
  std::uint64_t detail = 0;
  /// An `Initial` is a whole number of aligned units of this many bytes.
  unsigned granule = 0;
  std::array<Term, 3> operands{};
  APInt value = APInt();

  /// The rest follows from the above. Nodes are numbered in order of creation.
  std::uint32_t serial = 0;
  /// How many low bits are sure to be zero.
  unsigned zeros = 0;
  /// How many low bits give the value as an unsigned number, and as a signed one.
  unsigned span = 0;
  unsigned signedSpan = 0;
  /// For a choice among a few constants, how many; a constant has one. Otherwise zero.
  unsigned leaves = 0;

  bool is(Kind other) const { return kind == other; }
  bool isConstant() const { return kind == Kind::Constant; }
  bool isZero() const { return isConstant() && value.isZero(); }
  bool isTrue() const { return isConstant() && value.isAllOnes(); }
  std::int64_t number() const { return value.getSExtValue(); }
  llvm::ArrayRef<Term> parts() const;
};

// term.cpp

/// The one node like `node`, without any simplification but that of constants.
Term intern(Node node);
/// What `node` comes to when its operands have these values.
APInt compute(const Node& node, llvm::ArrayRef<APInt> operands);
/// Visits operands before their users, without recursion, and passes over what `isDone`.
void visitInOrder(Term root, llvm::function_ref<bool(Term)> isDone,
                  llvm::function_ref<void(Term)> visit);

Term constant(const APInt& value);
inline Term constant(unsigned bits, std::int64_t value) {
  return constant(APInt(64, value, true).sextOrTrunc(bits));
}
inline Term word(std::int64_t value) { return constant(64, value); }
inline Term truth(bool value) { return constant(1, value ? 1 : 0); }
Term unknown(unsigned bits);

// term_rules.cpp

/// Any operator of two operands.
Term apply(Kind kind, Term a, Term b);
Term negation(Term a);
Term choose(Term condition, Term ifTrue, Term ifFalse);
Term extract(Term a, unsigned low, unsigned bits);
Term concat(Term high, Term low);
/// Extends or truncates.
Term resize(Term a, unsigned bits, bool isSigned);
/// `FResize`, `FromInteger` or `ToInteger`.
Term convert(Kind kind, Term a, unsigned bits);
Term initial(ObjectId object, unsigned granule, Term offset, unsigned bytes);

inline Term both(Term a, Term b) { return apply(Kind::And, a, b); }
inline Term either(Term a, Term b) { return apply(Kind::Or, a, b); }
inline Term equal(Term a, Term b) { return apply(Kind::Equal, a, b); }
inline Term isZero(Term a) { return equal(a, constant(a->bits, 0)); }
inline Term plus(Term a, std::int64_t b) { return apply(Kind::Add, a, constant(a->bits, b)); }
inline Term minus(Term a, Term b) { return apply(Kind::Sub, a, b); }
/// Of unsigned numbers.
inline Term below(Term a, Term b) { return apply(Kind::ULess, a, b); }
inline Term atMost(Term a, Term b) { return negation(below(b, a)); }
/// Whether `bytes` is a power of two that is sure to divide `offset`.
inline bool isAligned(Term offset, unsigned bytes) {
  return llvm::isPowerOf2_32(bytes) && offset->zeros >= llvm::Log2_32(bytes);
}

} // namespace tacit::symbolic
