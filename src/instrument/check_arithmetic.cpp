#include "instrument/check_arithmetic.h"

#include "instrument/source_types.h"

#include <cmath>

namespace tacit::instrument {
namespace {

using llvm::APSInt;
using model::Op;

constexpr unsigned kWidestInteger = 256;
/// Room for the product of two of the widest.
constexpr unsigned kBoundBits = (2 * kWidestInteger) + 64;
constexpr Int kLongestVariableShift = 63;

APSInt boundOf(Int value) {
  const std::array words{static_cast<std::uint64_t>(value),
                         static_cast<std::uint64_t>(static_cast<UInt>(value) >> 64U)};
  return APSInt(llvm::APInt(128, words).sext(kBoundBits), /*isUnsigned=*/false);
}

/// An integer with no value yet, whose bounds are the least and greatest of `bounds`.
Quantity spanning(CheckCode& code, std::initializer_list<APSInt> bounds) {
  Quantity kind{.lowest = std::min(bounds), .highest = std::max(bounds)};
  const unsigned bits = kind.lowest.isNegative() ? std::max(kind.lowest.getSignificantBits(),
                                                            kind.highest.getSignificantBits())
                                                 : kind.highest.getActiveBits();
  if (bits > kWidestInteger) throw LeftOut("its arithmetic needs more than 256 bits");
  kind.value = llvm::PoisonValue::get(code.getIntNTy(llvm::PowerOf2Ceil(std::max(bits, 32U))));
  return kind;
}

Quantity holding(Quantity kind, Value* value) {
  kind.value = value;
  return kind;
}

Quantity narrowedTo(CheckCode& code, Value* value, bool isSigned, const Quantity& kind) {
  return holding(kind, code.CreateIntCast(value, kind.value->getType(), isSigned));
}

Quantity asNumber(CheckCode& code, const Quantity& quantity) {
  if (!quantity.isPointer()) return quantity;
  if (quantity.extent != nullptr && !isa<ConstantInt>(quantity.extent))
    throw LeftOut("it uses a whole container as a value");
  return integerQuantity(code, code.CreatePtrToInt(quantity.value, code.getInt64Ty()), false);
}

Quantity bitwiseKind(CheckCode& code, Op op, const Quantity& a, const Quantity& b) {
  const APSInt zero = boundOf(0);
  if (op == Op::BitAnd && !a.lowest.isNegative()) return spanning(code, {zero, a.highest});
  if (op == Op::BitAnd && !b.lowest.isNegative()) return spanning(code, {zero, b.highest});
  const APSInt largest = std::max({a.highest, b.highest, ~a.lowest, ~b.lowest});
  const APSInt mask = (boundOf(1) << largest.getActiveBits()) - boundOf(1);
  return spanning(code, {a.lowest.isNegative() || b.lowest.isNegative() ? ~mask : zero, mask});
}

/// The low bits of these results depend on the low bits of the operands alone.
Quantity modular(CheckCode& code, Op op, const Quantity& a, const Quantity& b) {
  const auto result = [&](Instruction::BinaryOps opcode, const Quantity& kind) {
    Value* left = convertToKind(code, a, kind);
    return holding(kind, code.CreateBinOp(opcode, left, convertToKind(code, b, kind)));
  };
  switch (op) {
  case Op::Add:
    return result(Instruction::Add, spanning(code, {a.lowest + b.lowest, a.highest + b.highest}));
  case Op::Sub:
    return result(Instruction::Sub, spanning(code, {a.lowest - b.highest, a.highest - b.lowest}));
  case Op::Mul:
    return result(Instruction::Mul, spanning(code, {a.lowest * b.lowest, a.lowest * b.highest,
                                                    a.highest * b.lowest, a.highest * b.highest}));
  case Op::BitAnd: return result(Instruction::And, bitwiseKind(code, op, a, b));
  case Op::BitOr: return result(Instruction::Or, bitwiseKind(code, op, a, b));
  default: return result(Instruction::Xor, bitwiseKind(code, op, a, b));
  }
}

Quantity divided(CheckCode& code, Op op, const Quantity& a, const Quantity& b) {
  code.require(isNonZero(code, b));
  const bool negates = op == Op::Div && b.lowest.isNegative();
  const APSInt zero = boundOf(0);
  const Quantity result = spanning(
      code, {zero, a.lowest, a.highest, negates ? -a.lowest : zero, negates ? -a.highest : zero});
  // The processor traps on the lowest value divided by -1, even for a remainder.
  const Quantity kind = spanning(code, {result.lowest, result.highest, b.lowest, b.highest,
                                        b.lowest.isNegative() ? -a.lowest : zero});
  const bool isSigned = kind.lowest.isNegative();
  const auto quotient = isSigned ? Instruction::SDiv : Instruction::UDiv;
  const auto remainder = isSigned ? Instruction::SRem : Instruction::URem;
  Value* left = convertToKind(code, a, kind);
  Value* right = convertToKind(code, b, kind);
  return narrowedTo(code, code.CreateBinOp(op == Op::Div ? quotient : remainder, left, right),
                    isSigned, result);
}

Quantity shifted(CheckCode& code, Op op, const Quantity& a, const Quantity& b) {
  const Int longest = b.lowest == b.highest ? Int{kWidestInteger} : kLongestVariableShift;
  code.require(compare(code, Op::Ge, b, constantQuantity(code, 0)));
  code.require(compare(code, Op::Le, b, constantQuantity(code, longest)));
  const auto most =
      static_cast<unsigned>(std::clamp(b.highest, boundOf(0), boundOf(longest)).getZExtValue());
  const Quantity result = op == Op::Shl
                              ? spanning(code, {boundOf(0), a.lowest << most, a.highest << most})
                              : spanning(code, {boundOf(0), a.lowest, a.highest});
  // A shift by the whole width has no defined value.
  const Quantity kind = spanning(
      code, {result.lowest, result.highest, (boundOf(1) << most) - boundOf(most != 0 ? 1 : 0)});
  const bool isSigned = kind.lowest.isNegative();
  const Quantity wide = kind.value->getType()->getIntegerBitWidth() > most
                            ? kind
                            : spanning(code, {kind.lowest, boundOf(1) << most});
  const auto down = isSigned ? Instruction::AShr : Instruction::LShr;
  Value* left = convertToKind(code, a, wide);
  Value* right = convertToKind(code, b, wide);
  return narrowedTo(code, code.CreateBinOp(op == Op::Shl ? Instruction::Shl : down, left, right),
                    isSigned, result);
}

Quantity realOperation(CheckCode& code, Op op, const Quantity& a, const Quantity& b) {
  Value* left = castToReal(code, a, false).value;
  const Quantity right = castToReal(code, b, false);
  switch (op) {
  case Op::Add: return {code.CreateFAdd(left, right.value)};
  case Op::Sub: return {code.CreateFSub(left, right.value)};
  case Op::Mul: return {code.CreateFMul(left, right.value)};
  case Op::Div: code.require(isNonZero(code, right)); return {code.CreateFDiv(left, right.value)};
  default: throw LeftOut("it uses a float where an integer must be");
  }
}

Quantity pointerOperation(CheckCode& code, Op op, const Quantity& pointer, const Quantity& other) {
  const std::uint64_t size = bare(pointer.pointee) == nullptr ? 1 : sizeOf(pointer.pointee);
  if (!pointer.isPointer() || size == 0 || other.isReal() || (other.isPointer() && op == Op::Add))
    throw LeftOut("its arithmetic on pointers has no meaning");
  if (other.isPointer()) {
    Value* end = wordOf(code, pointer);
    Value* bytes = code.CreateSub(end, wordOf(code, other));
    return integerQuantity(code, code.CreateSDiv(bytes, code.getInt64(size)), true);
  }
  Value* step = code.CreateMul(wordOf(code, other), code.getInt64(op == Op::Add ? size : -size));
  return {.value = code.CreatePtrAdd(pointer.value, step),
          .pointee = pointer.pointee,
          .isFromResult = pointer.isFromResult};
}

llvm::CmpInst::Predicate predicateOf(Op op, const Quantity& kind) {
  using Cmp = llvm::CmpInst;
  const auto either = [&](Cmp::Predicate real, Cmp::Predicate integer) {
    if (kind.isReal()) return real;
    return kind.lowest.isNegative() ? llvm::ICmpInst::getSignedPredicate(integer) : integer;
  };
  switch (op) {
  case Op::Lt: return either(Cmp::FCMP_OLT, Cmp::ICMP_ULT);
  case Op::Le: return either(Cmp::FCMP_OLE, Cmp::ICMP_ULE);
  case Op::Gt: return either(Cmp::FCMP_OGT, Cmp::ICMP_UGT);
  case Op::Ge: return either(Cmp::FCMP_OGE, Cmp::ICMP_UGE);
  case Op::Eq: return either(Cmp::FCMP_OEQ, Cmp::ICMP_EQ);
  default: return either(Cmp::FCMP_UNE, Cmp::ICMP_NE);
  }
}

/// C leaves the conversion undefined unless the value fits.
Value* truncatedReal(CheckCode& code, Value* real, const model::Type& type) {
  const auto constant = [&](double value) { return llvm::ConstantFP::get(real->getType(), value); };
  const double limit = std::ldexp(1.0, type.bits - (type.isSigned ? 1 : 0));
  const double lowest = type.isSigned ? -limit : 0;
  code.require(code.CreateFCmpOLT(real, constant(limit)));
  code.require(
      code.CreateFCmpOGT(real, constant(std::min(lowest - 1, std::nextafter(lowest, -HUGE_VAL)))));
  return code.CreateCast(type.isSigned ? Instruction::FPToSI : Instruction::FPToUI, real,
                         code.getIntNTy(type.bits));
}

} // namespace

Quantity constantQuantity(CheckCode& code, Int value) {
  const Quantity kind = spanning(code, {boundOf(value)});
  return holding(kind, code.getInt(kind.lowest.trunc(kind.value->getType()->getIntegerBitWidth())));
}

Quantity integerQuantity(CheckCode& code, Value* raw, bool isSigned) {
  const APSInt limit = boundOf(1) << (raw->getType()->getIntegerBitWidth() - (isSigned ? 1 : 0));
  return narrowedTo(code, raw, isSigned,
                    spanning(code, {isSigned ? -limit : boundOf(0), limit - boundOf(1)}));
}

Quantity boundedQuantity(CheckCode& code, Value* raw, Int lowest, Int highest) {
  return narrowedTo(code, raw, true, spanning(code, {boundOf(lowest), boundOf(highest)}));
}

Quantity operate(CheckCode& code, Op op, const Quantity& left, const Quantity& right) {
  if (model::isComparison(op)) return integerQuantity(code, compare(code, op, left, right), false);
  if (op == Op::Add && right.isPointer()) return pointerOperation(code, op, right, left);
  if ((op == Op::Add || op == Op::Sub) && (left.isPointer() || right.isPointer()))
    return pointerOperation(code, op, left, right);
  const Quantity a = asNumber(code, left);
  const Quantity b = asNumber(code, right);
  if (a.isReal() || b.isReal()) return realOperation(code, op, a, b);
  if (op == Op::Div || op == Op::Rem) return divided(code, op, a, b);
  return op == Op::Shl || op == Op::Shr ? shifted(code, op, a, b) : modular(code, op, a, b);
}

Value* compare(CheckCode& code, Op op, const Quantity& left, const Quantity& right) {
  const Quantity a = asNumber(code, left);
  const Quantity b = asNumber(code, right);
  const Quantity kind = commonKind(code, a, b);
  Value* first = convertToKind(code, a, kind);
  return code.CreateCmp(predicateOf(op, kind), first, convertToKind(code, b, kind));
}

Value* isNonZero(CheckCode& code, const Quantity& quantity) {
  return compare(code, Op::Ne, quantity, constantQuantity(code, 0));
}

Quantity castToInteger(CheckCode& code, const Quantity& quantity, const model::Type& type) {
  if (type.kind == model::Type::Kind::Bool)
    return integerQuantity(code, isNonZero(code, quantity), false);
  const Quantity number = asNumber(code, quantity);
  Value* raw = number.isReal() ? truncatedReal(code, number.value, type)
                               : code.CreateIntCast(number.value, code.getIntNTy(type.bits),
                                                    number.lowest.isNegative());
  return integerQuantity(code, raw, type.isSigned);
}

Quantity castToReal(CheckCode& code, const Quantity& quantity, bool isSingle) {
  if (quantity.isPointer()) throw LeftOut("it uses a pointer as a float");
  llvm::Type* type = isSingle ? code.getFloatTy() : code.getDoubleTy();
  Value* real = quantity.isReal()
                    ? code.CreateFPCast(quantity.value, type)
                    : code.CreateCast(quantity.lowest.isNegative() ? Instruction::SIToFP
                                                                   : Instruction::UIToFP,
                                      quantity.value, type);
  return {code.CreateFPCast(real, code.getDoubleTy())};
}

Value* wordOf(CheckCode& code, const Quantity& quantity) {
  return quantity.isInteger()
             ? code.CreateIntCast(quantity.value, code.getInt64Ty(), quantity.lowest.isNegative())
             : code.CreateBitOrPointerCast(quantity.value, code.getInt64Ty());
}

Quantity commonKind(CheckCode& code, const Quantity& first, const Quantity& second) {
  if (first.isPointer() || second.isPointer())
    return {.value = llvm::PoisonValue::get(code.getPtrTy()),
            .pointee = first.pointee != nullptr ? first.pointee : second.pointee};
  if (first.isReal() || second.isReal()) return {llvm::PoisonValue::get(code.getDoubleTy())};
  return spanning(code, {first.lowest, first.highest, second.lowest, second.highest});
}

Value* convertToKind(CheckCode& code, const Quantity& quantity, const Quantity& kind) {
  if (kind.isReal()) return castToReal(code, quantity, false).value;
  if (quantity.isReal()) throw LeftOut("it uses a float as a pointer");
  if (kind.isInteger())
    return code.CreateIntCast(quantity.value, kind.value->getType(), quantity.lowest.isNegative());
  return quantity.isPointer() ? quantity.value
                              : code.CreateIntToPtr(wordOf(code, quantity), code.getPtrTy());
}

} // namespace tacit::instrument
