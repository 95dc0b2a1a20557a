// The arithmetic of the expression language, in IR. An integer knows its bounds, and has the
// narrowest width that holds them, so nothing wraps.
#pragma once

#include "instrument/check_code.h"

#include <llvm/ADT/APSInt.h>

namespace tacit::instrument {

/// An integer, a double or a pointer, as the type of `value` says.
struct Quantity {
  Value* value = nullptr;
  /// Of an integer, which is unsigned unless `lowest` is negative.
  llvm::APSInt lowest = llvm::APSInt();
  llvm::APSInt highest = llvm::APSInt();

  /// The rest is for pointers. Null for `void`.
  const DIType* pointee = nullptr;
  /// For one that stands for an array or a container, how many elements there are.
  Value* extent = nullptr;
  /// Whether it leads into a variable, and so to memory that is sure to be there.
  bool isSafe = false;
  /// Whether it comes from the result, which may be a new block where a freed one was.
  bool isFromResult = false;

  bool isInteger() const { return value->getType()->isIntegerTy(); }
  bool isReal() const { return value->getType()->isDoubleTy(); }
  bool isPointer() const { return value->getType()->isPointerTy(); }
};

Quantity constantQuantity(CheckCode& code, Int value);
/// `raw` has exactly the bits of the type.
Quantity integerQuantity(CheckCode& code, Value* raw, bool isSigned);
/// `raw` is signed, and known to lie within the bounds.
Quantity boundedQuantity(CheckCode& code, Value* raw, Int lowest, Int highest);

/// Any binary operator but `&&` and `||`.
Quantity operate(CheckCode& code, model::Op op, const Quantity& left, const Quantity& right);
/// Gives an `i1`, as the next does.
Value* compare(CheckCode& code, model::Op op, const Quantity& left, const Quantity& right);
Value* isNonZero(CheckCode& code, const Quantity& quantity);

Quantity castToInteger(CheckCode& code, const Quantity& quantity, const model::Type& type);
Quantity castToReal(CheckCode& code, const Quantity& quantity, bool isSingle);
/// The low 64 bits of an integer or pointer, or the bits of a double.
Value* wordOf(CheckCode& code, const Quantity& quantity);

/// A kind of quantity that holds both. Its value only gives the type.
Quantity commonKind(CheckCode& code, const Quantity& first, const Quantity& second);
Value* convertToKind(CheckCode& code, const Quantity& quantity, const Quantity& kind);

} // namespace tacit::instrument
