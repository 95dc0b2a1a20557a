// Machine arithmetic as exact expressions over unbounded integers.
#pragma once

#include "instrument/flows.h"
#include "model/expr.h"
#include "model/type.h"

namespace llvm {
class DIType;
}

namespace tacit::instrument {

using model::Expr;
using model::Op;

/// What an IR value means. IR integers have no sign, so an integer's `expr` is only congruent to
/// its bits; it lies in the range of `type`, which may be narrower than the IR's.
struct Term {
  Expr expr;
  model::Type type;
  /// For a pointer, what it points to. Null for `void`.
  const llvm::DIType* pointee = nullptr;
  /// For a pointer into a record, the bytes still to go to the bit-fields that it addresses.
  std::uint64_t storageOffset = 0;
  Flow flow = kNoFlow;
  /// A condition, which becomes a number only through a `Select`.
  bool isTruth = false;

  bool isKnown() const { return !expr.contains(Op::Unknown); }
  bool isConstant() const { return expr.is(Op::Integer); }
};

model::Type integerType(unsigned bits, bool isSigned);
model::Type boolType();
model::Type pointerType();
Term constantTerm(Int value, unsigned bits);
Term truthTerm(Expr condition);

/// The low `bits` of `term`, read with the given sign. Adds a cast only where one can matter.
Term reinterpreted(Term term, unsigned bits, bool isSigned);
/// `term` as a value of an integral type, with a constant spelled as that type would.
Term converted(Term term, const model::Type& type);

enum class Signedness : std::uint8_t { Signed, Unsigned, Either };

/// An operation on `bits`-wide integers. `Signed` on one that can wrap means that C forbids it to.
Term arithmetic(Op op, Term left, Term right, unsigned bits, Signedness signedness);
Term comparison(Op op, Term left, Term right, unsigned bits, Signedness signedness);
/// A float or a pointer cast to an integer.
Term integerFrom(const Expr& other, unsigned bits, bool isSigned);
/// A type for a `bits`-wide integer that is one of `terms`.
model::Type commonType(const std::vector<Term>& terms, unsigned bits);
/// Rounds to `float` if `bits` is 32.
Term floatTerm(Expr exact, unsigned bits);

/// `term != 0`, or `term` if it is a condition already.
Expr conditionOf(const Term& term);
Expr negation(const Expr& condition);

/// These keep `*&x` and `&*p` from arising, and write `*(p + i)` as `p[i]`.
Expr dereferenced(const Expr& pointer);
Expr addressOf(const Expr& place);
Expr advanced(const Expr& pointer, const Expr& elements);

} // namespace tacit::instrument
