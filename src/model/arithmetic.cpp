#include "model/arithmetic.h"

#include "model/type.h"

#include <gmpxx.h>

#include <cmath>

namespace tacit::model {

struct WideInteger {
  mpz_class value;
};

namespace {

using WidePtr = std::shared_ptr<const WideInteger>;
using ElementsPtr = std::shared_ptr<const Elements>;

constexpr Int kLongestShift = 4096;
constexpr std::size_t kWidestProduct = 1U << 16U;

bool isInteger(const Operand& operand) {
  return std::holds_alternative<Int>(operand) || std::holds_alternative<WidePtr>(operand);
}

mpz_class widened(const Operand& operand) {
  if (const auto* wide = std::get_if<WidePtr>(&operand)) return (*wide)->value;
  const Int value = std::get<Int>(operand);
  return (mpz_class(static_cast<long>(value >> 64U)) << 64U) + static_cast<unsigned long>(value);
}

UInt lowBits(const mpz_class& value) {
  const mpz_class mask(~0UL);
  return (UInt{mpz_class((value >> 64U) & mask).get_ui()} << 64U) |
         mpz_class(value & mask).get_ui();
}

Operand narrowed(const mpz_class& value) {
  const auto low = static_cast<Int>(lowBits(value));
  if (widened(low) == value) return low;
  return std::make_shared<const WideInteger>(value);
}

std::optional<double> asDouble(const Operand& operand) {
  if (const auto* real = std::get_if<double>(&operand)) return *real;
  if (const auto* small = std::get_if<Int>(&operand)) return static_cast<double>(*small);
  if (const auto* wide = std::get_if<WidePtr>(&operand)) return (*wide)->value.get_d();
  return std::nullopt;
}

template <typename Number>
Int compared(Op op, const Number& a, const Number& b) {
  return related(op, a, b);
}

/// Gives nothing if the result may not fit.
std::optional<Int> smallArithmetic(Op op, Int a, Int b) {
  Int result = 0;
  const auto unless = [&](bool overflow) {
    return overflow ? std::nullopt : std::optional(result);
  };
  switch (op) {
  case Op::Add: return unless(__builtin_add_overflow(a, b, &result));
  case Op::Sub: return unless(__builtin_sub_overflow(a, b, &result));
  case Op::Mul: return unless(__builtin_mul_overflow(a, b, &result));
  case Op::Div: return b == -1 ? smallArithmetic(Op::Sub, 0, a) : a / b;
  case Op::Rem: return b == -1 ? 0 : a % b;
  case Op::Shl: return b < 127 ? smallArithmetic(Op::Mul, a, Int{1} << b) : std::nullopt;
  case Op::Shr: return a >> (b < 127 ? b : 127);
  case Op::BitAnd: return a & b;
  case Op::BitOr: return a | b;
  case Op::BitXor: return a ^ b;
  default: return compared(op, a, b);
  }
}

Operand wideArithmetic(Op op, const mpz_class& a, const mpz_class& b) {
  const auto bits = [](const mpz_class& value) { return mpz_sizeinbase(value.get_mpz_t(), 2); };
  switch (op) {
  case Op::Add: return narrowed(a + b);
  case Op::Sub: return narrowed(a - b);
  case Op::Mul: return bits(a) + bits(b) > kWidestProduct ? Operand{} : narrowed(a * b);
  case Op::Div: return narrowed(a / b);
  case Op::Rem: return narrowed(a % b);
  case Op::Shl: return narrowed(a << b.get_ui());
  case Op::Shr: return narrowed(a >> b.get_ui());
  case Op::BitAnd: return narrowed(a & b);
  case Op::BitOr: return narrowed(a | b);
  case Op::BitXor: return narrowed(a ^ b);
  default: return compared(op, a, b);
  }
}

Operand integerArithmetic(Op op, const Operand& left, const Operand& right) {
  const Int* a = std::get_if<Int>(&left);
  const Int* b = std::get_if<Int>(&right);
  if ((op == Op::Div || op == Op::Rem) && b != nullptr && *b == 0) return {};
  if ((op == Op::Shl || op == Op::Shr) && (b == nullptr || *b < 0 || *b > kLongestShift)) return {};
  if (a != nullptr && b != nullptr)
    if (const std::optional<Int> result = smallArithmetic(op, *a, *b)) return *result;
  return wideArithmetic(op, widened(left), widened(right));
}

Operand floatArithmetic(Op op, double a, double b) {
  switch (op) {
  case Op::Add: return a + b;
  case Op::Sub: return a - b;
  case Op::Mul: return a * b;
  case Op::Div: return b == 0 ? Operand{} : a / b;
  default: return isComparison(op) ? compared(op, a, b) : Operand{};
  }
}

Operand asNumber(const Operand& operand) {
  const auto* address = std::get_if<Address>(&operand);
  return address != nullptr ? Int{address->bytes} : operand;
}

Operand pointerArithmetic(Op op, const Operand& left, const Operand& right) {
  const auto* a = std::get_if<Address>(&left);
  const auto* b = std::get_if<Address>(&right);
  if (op != Op::Add && op != Op::Sub) return applyBinary(op, asNumber(left), asNumber(right));
  if (a == nullptr) return op == Op::Add ? pointerArithmetic(op, right, left) : Operand{};
  if (a->pointeeSize == 0) return {};
  if (b != nullptr)
    return op == Op::Sub ? (Int{a->bytes} - Int{b->bytes}) / a->pointeeSize : Operand{};
  const Int* count = std::get_if<Int>(&right);
  if (count == nullptr) return {};
  const std::uint64_t step = static_cast<std::uint64_t>(*count) * a->pointeeSize;
  return Address{op == Op::Add ? a->bytes + step : a->bytes - step, a->pointeeSize};
}

Operand wrapped(const Type& type, const Operand& operand) {
  if (const auto* real = std::get_if<double>(&operand)) {
    if (!std::isfinite(*real)) return {};
    // C leaves the conversion undefined unless the value fits.
    const Operand whole = narrowed(mpz_class(*real));
    const Operand result = wrapped(type, whole);
    return widened(result) == widened(whole) ? result : Operand{};
  }
  if (!isInteger(operand)) return {};
  const Int* small = std::get_if<Int>(&operand);
  const unsigned spare = 128U - type.bits;
  const UInt top = (small != nullptr ? static_cast<UInt>(*small) : lowBits(widened(operand)))
                   << spare;
  if (type.isSigned) return static_cast<Int>(top) >> spare;
  const auto result = static_cast<Int>(top >> spare);
  return result >= 0 ? result : narrowed(widened(result) + (mpz_class(1) << 128U));
}

} // namespace

Operand applyUnary(Op op, const Operand& operand) {
  const auto* real = std::get_if<double>(&operand);
  if (real != nullptr) return op == Op::Negate ? -*real : Operand{};
  return applyBinary(Op::Sub, Int{op == Op::Negate ? 0 : -1}, operand);
}

Operand applyBinary(Op op, const Operand& left, const Operand& right) {
  if (isInteger(left) && isInteger(right)) return integerArithmetic(op, left, right);
  if (std::holds_alternative<Address>(left) || std::holds_alternative<Address>(right))
    return pointerArithmetic(op, left, right);
  const auto* first = std::get_if<ElementsPtr>(&left);
  const auto* second = std::get_if<ElementsPtr>(&right);
  if (first != nullptr && second != nullptr && (op == Op::Eq || op == Op::Ne))
    return Int{(**first == **second) == (op == Op::Eq)};
  const std::optional<double> a = asDouble(left);
  const std::optional<double> b = asDouble(right);
  return a && b ? floatArithmetic(op, *a, *b) : Operand{};
}

Operand applyCast(std::string_view type, const Operand& operand) {
  if (const std::optional<Type> target = integerTypeNamed(type)) {
    if (target->kind != Type::Kind::Bool) return wrapped(*target, asNumber(operand));
    const std::optional<bool> truth = truthOf(operand);
    return truth ? Int{*truth} : Operand{};
  }
  const Operand number = asNumber(operand);
  const Int* small = std::get_if<Int>(&number);
  if (type.find('*') != std::string_view::npos) {
    if (small == nullptr) return {};
    return Address{static_cast<std::uint64_t>(*small), pointeeSizeOf(type)};
  }
  const std::optional<double> real = asDouble(operand);
  if (!real) return {};
  // Going through a double would round an integer twice.
  if (type == "float")
    return double{small != nullptr ? static_cast<float>(*small) : static_cast<float>(*real)};
  return type == "double" || type == "long double" ? *real : Operand{};
}

std::optional<bool> truthOf(const Operand& operand) {
  if (const auto* small = std::get_if<Int>(&operand)) return *small != 0;
  if (const auto* address = std::get_if<Address>(&operand)) return address->bytes != 0;
  const std::optional<double> real = asDouble(operand);
  return real ? std::optional(*real != 0) : std::nullopt;
}

} // namespace tacit::model
