#include "logic/formula.h"

namespace tacit::logic {
namespace {

using model::Op;

constexpr Int kLongestExactShift = 256;
constexpr int kMostMaskRuns = 6;

z3::expr powerOfTwo(z3::context& context, unsigned exponent) {
  if (exponent < 127) return numeral(context, Int{1} << exponent);
  return (powerOfTwo(context, 126) * powerOfTwo(context, exponent - 126)).simplify();
}

/// Z3's own division rounds down when the divisor is positive.
z3::expr truncatedQuotient(const z3::expr& a, const z3::expr& positive) {
  return z3::ite(a >= 0, a / positive, -((-a) / positive));
}

/// Each run of ones in the mask is the difference of two remainders.
std::optional<z3::expr> masked(const z3::expr& a, Int mask) {
  if (mask < 0) {
    const std::optional<z3::expr> cleared = masked(a, ~mask);
    return cleared ? std::optional(a - *cleared) : std::nullopt;
  }
  z3::expr sum = a.ctx().int_val(0);
  int edges = 0;
  for (unsigned bit = 1; bit < 128; ++bit) {
    const bool below = ((mask >> (bit - 1)) & 1) != 0;
    if (below == (((mask >> bit) & 1) != 0)) continue;
    if (++edges > 2 * kMostMaskRuns) return std::nullopt;
    const z3::expr low = z3::mod(a, powerOfTwo(a.ctx(), bit));
    sum = below ? sum + low : sum - low;
  }
  return sum;
}

std::optional<z3::expr> byConstant(Op op, const z3::expr& a, Int b) {
  z3::context& context = a.ctx();
  const bool shortShift = b >= 0 && b <= kLongestExactShift;
  if (op == Op::Mul) return a * numeral(context, b);
  if (op == Op::BitAnd) return masked(a, b);
  if (op == Op::Shl && shortShift) return a * powerOfTwo(context, static_cast<unsigned>(b));
  if (op == Op::Shr && shortShift) return a / powerOfTwo(context, static_cast<unsigned>(b));
  if ((op != Op::Div && op != Op::Rem) || b == 0 || b == kIntMin) return std::nullopt;
  const z3::expr divisor = numeral(context, magnitude(b));
  if (op == Op::Rem) return z3::ite(a >= 0, z3::mod(a, divisor), -z3::mod(-a, divisor));
  return b > 0 ? truncatedQuotient(a, divisor) : -truncatedQuotient(a, divisor);
}

z3::expr applied(Op op, const z3::expr& a, const z3::expr& b) {
  return unknownFunction("op" + std::to_string(static_cast<int>(op)), {a, b}, a.get_sort());
}

/// What is true of `r`, which is `a op b`, wherever that is defined.
z3::expr lemmaOn(Op op, const z3::expr& a, const z3::expr& b, const z3::expr& r) {
  using z3::implies;
  switch (op) {
  case Op::Mul:
    return r == applied(op, b, a) && (r == 0) == (a == 0 || b == 0) &&
           (r > 0) == ((a > 0 && b > 0) || (a < 0 && b < 0)) && implies(a == 1, r == b) &&
           implies(b == 1, r == a) && implies(a > 0 && b > 0, r >= a && r >= b);
  case Op::Div:
    return implies(a >= 0 && b > 0, r >= 0 && r <= a && (r == 0) == (a < b)) &&
           implies(b == 1, r == a);
  case Op::Rem:
    return implies(a >= 0, r >= 0 && r <= a) && implies(a <= 0, r <= 0 && r >= a) &&
           implies(b > 0, r < b && r > -b) && implies(a >= 0 && a < b, r == a) &&
           implies(a >= b && a < 2 * b, r == a - b);
  case Op::Shl: return implies(a > 0, r >= a) && implies(a < 0, r <= a) && implies(a == 0, r == 0);
  case Op::Shr: return implies(a >= 0, r >= 0 && r <= a) && implies(a < 0, r < 0 && r >= a);
  default:
    return r == applied(op, b, a) && implies(a >= 0, r >= 0 && r <= a) &&
           implies(b >= 0, r >= 0 && r <= b) && implies(a == b, r == a);
  }
}

} // namespace

z3::expr numeral(z3::context& context, Int value) {
  if (value == static_cast<std::int64_t>(value))
    return context.int_val(static_cast<std::int64_t>(value));
  return context.int_val(toString(value).c_str());
}

std::optional<Int> numeralValue(const z3::expr& expr) {
  if (!expr.is_numeral() || !expr.is_int()) return std::nullopt;
  if (std::int64_t small = 0; expr.is_numeral_i64(small)) return small;
  const std::string digits = Z3_get_numeral_string(expr.ctx(), expr);
  const int sign = digits.starts_with('-') ? -1 : 1;
  Int value = 0;
  for (const char digit : std::string_view(digits).substr(sign < 0 ? 1 : 0))
    if (__builtin_mul_overflow(value, 10, &value) ||
        __builtin_add_overflow(value, sign * (digit - '0'), &value))
      return std::nullopt;
  return value;
}

z3::expr unknownFunction(const std::string& name, const std::vector<z3::expr>& arguments,
                         const z3::sort& range) {
  z3::context& context = range.ctx();
  z3::sort_vector domain(context);
  z3::expr_vector values(context);
  for (const z3::expr& argument : arguments) {
    domain.push_back(argument.get_sort());
    values.push_back(argument);
  }
  return context.function(name.c_str(), domain, range)(values);
}

z3::expr integerOperation(Op op, const z3::expr& a, const z3::expr& b, Background& background) {
  if (op == Op::Add) return a + b;
  if (op == Op::Sub) return a - b;
  if (op == Op::BitOr) return a + b - integerOperation(Op::BitAnd, a, b, background);
  if (op == Op::BitXor) return a + b - 2 * integerOperation(Op::BitAnd, a, b, background);
  if (const std::optional<Int> right = numeralValue(b))
    if (std::optional<z3::expr> result = byConstant(op, a, *right)) return *result;
  if (const std::optional<Int> left = numeralValue(a); left && (op == Op::Mul || op == Op::BitAnd))
    if (std::optional<z3::expr> result = byConstant(op, b, *left)) return *result;
  z3::expr result = applied(op, a, b);
  background.exact = false;
  background.lemmas.push_back(lemmaOn(op, a, b, result));
  background.abstractions.push_back({op, a, b, result});
  return result;
}

z3::expr wrapTo(unsigned bits, bool isSigned, const z3::expr& value) {
  const z3::expr modulus = powerOfTwo(value.ctx(), bits);
  if (!isSigned) return z3::mod(value, modulus);
  const z3::expr half = powerOfTwo(value.ctx(), bits - 1);
  return z3::mod(value + half, modulus) - half;
}

} // namespace tacit::logic
