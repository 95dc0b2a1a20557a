#include "annotate/term.h"

#include "model/spelling.h"
#include "model/type.h"

#include <array>
#include <charconv>
#include <cmath>
#include <limits>

namespace tacit::annotate {
namespace {

using model::Op;
using Form = Term::Kind;

constexpr Int kLongest = std::numeric_limits<std::int64_t>::max();
constexpr Int kRoom = Int{1} << 126U;

std::string infix(const Term& left, Op op, const Term& right) {
  return left.code + ' ' + std::string(model::binaryOperator(op)->symbol) + ' ' + right.code;
}

Int largest(const Term& term) { return std::max(magnitude(term.low), magnitude(term.high)); }

Term asNumber(Term term) {
  if (term.isPointer()) term = addressOf(std::move(term));
  if (term.kind == Form::Address) term.kind = Form::Unsigned;
  return term;
}

Term asReal(Term term) {
  if (term.isPointer()) throw Obstacle("it mixes pointers and floats");
  if (term.kind != Form::Real) term.code = "TACIT_AS(double, " + term.code + ')';
  term.kind = Form::Real;
  return term;
}

/// Absent outside the bounds.
Term within(Term term, Int low, Int high) {
  term.present =
      compared(Op::Ge, term, integerTerm(low)).yes && compared(Op::Le, term, integerTerm(high)).yes;
  term.low = std::clamp(term.low, low, high);
  term.high = std::clamp(term.high, low, high);
  return term;
}

std::pair<Int, Int> rangeOf(Op op, const Term& a, const Term& b) {
  switch (op) {
  case Op::Add: return {a.low + b.low, a.high + b.high};
  case Op::Sub: return {a.low - b.high, a.high - b.low};
  case Op::Mul:
    return std::minmax({a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high});
  case Op::Div: return {a.low >= 0 && b.low >= 0 ? 0 : -largest(a), largest(a)};
  case Op::Rem: return {a.low >= 0 ? 0 : -largest(b), largest(b)};
  case Op::Shr: return {std::min<Int>(a.low, 0), std::max<Int>(a.high, 0)};
  default: break;
  }
  if (op == Op::BitAnd && (a.low >= 0 || b.low >= 0)) return {0, b.low >= 0 ? b.high : a.high};
  Int limit = 1;
  while (limit <= std::max(largest(a), largest(b))) limit *= 2;
  return {a.low >= 0 && b.low >= 0 ? 0 : -limit, limit - 1};
}

bool mayOverflow(Op op, const Term& a, const Term& b) {
  if (op == Op::Mul) return largest(a) != 0 && largest(b) >= kRoom / largest(a);
  return largest(a) >= kRoom / 2 || largest(b) >= kRoom / 2;
}

Term integerArithmetic(Op op, Term left, Term right) {
  if (op == Op::Shl) {
    right = within(widened(std::move(right)), 0, 64);
    right.code = "(TACIT_WIDE(1) << " + right.code + ')';
    right = {.kind = Form::Wide,
             .code = right.code,
             .present = right.present,
             .low = Int{1} << right.low,
             .high = Int{1} << right.high};
    op = Op::Mul;
  }
  if (op == Op::Shr) right = within(std::move(right), 0, 127);
  if (op == Op::Div || op == Op::Rem) right.present = truthOf(right).yes;
  if (mayOverflow(op, left, right)) {
    left = narrowed(std::move(left));
    right = narrowed(std::move(right));
  }
  if (right.kind == Form::Nominal) right = widened(std::move(right));
  const auto [low, high] = rangeOf(op, left, right);
  return {.kind = Form::Wide,
          .code = '(' + infix(widened(left), op, right) + ')',
          .present = left.present && right.present,
          .low = low,
          .high = high};
}

Term realArithmetic(Op op, const Term& left, Term right) {
  if (op != Op::Add && op != Op::Sub && op != Op::Mul && op != Op::Div)
    throw Obstacle("it applies an integer operator to a float");
  if (op == Op::Div) right.present = truthOf(right).yes;
  return {.kind = Form::Real,
          .code = '(' + infix(left, op, right) + ')',
          .present = left.present && right.present};
}

/// Done on addresses, since C defines it only within one array.
Term pointerArithmetic(Op op, const Term& left, const Term& right) {
  if (op != Op::Add && op != Op::Sub) return arithmetic(op, asNumber(left), asNumber(right));
  if (op == Op::Add && !left.isPointer()) return pointerArithmetic(op, right, left);
  if (!left.isPointer() || left.stride == 0 || right.kind == Form::Real)
    throw Obstacle("it steps a pointer to something of unknown size");
  const Term stride = integerTerm(left.stride);
  const auto scaled = [&](Op scaling, const Term& term) {
    return left.stride == 1 ? term : arithmetic(scaling, term, stride);
  };
  if (right.isPointer()) return scaled(Op::Div, arithmetic(op, asNumber(left), asNumber(right)));
  const Term moved = arithmetic(op, asNumber(left), scaled(Op::Mul, right));
  Term address = addressOf(left);
  address.code = "TACIT_AS(size_t, " + moved.code + ')';
  address.present = moved.present;
  address.neverNull = address.isLiteral = false;
  return address;
}

/// Compilers warn of a comparison that the types decide.
std::optional<bool> decided(Op op, const Term& a, const Term& b) {
  if (a.code == b.code) return op == Op::Eq || op == Op::Le || op == Op::Ge;
  if (op == Op::Gt || op == Op::Le) return decided(model::mirroredComparison(op), b, a);
  if (op == Op::Lt || op == Op::Ge) {
    if (a.high < b.low || a.low >= b.high) return (a.high < b.low) == (op == Op::Lt);
    return std::nullopt;
  }
  if (a.high < b.low || b.high < a.low) return op == Op::Ne;
  return a.low == a.high && b.low == b.high ? std::optional(op == Op::Eq) : std::nullopt;
}

bool compareAsTheyAre(const Term& a, const Term& b) {
  if (a.kind == Form::Nominal || b.kind == Form::Nominal)
    return a.kind == b.kind && a.type != nullptr && b.type != nullptr &&
           a.type->name == b.type->name;
  return a.kind == b.kind || a.kind == Form::Wide || b.kind == Form::Wide ||
         (a.isLiteral && a.low >= 0) || (b.isLiteral && b.low >= 0);
}

Condition testOf(Op op, const Term& a, const Term& b) {
  return {infix(a, op, b), infix(a, model::negatedComparison(op), b)};
}

Condition comparison(Op op, Term a, Term b) {
  if (a.kind == Form::Real || b.kind == Form::Real) {
    const std::string test = infix(asReal(a), op, asReal(b));
    return {test, "!(" + test + ')'};
  }
  if (a.isPointer() && b.isPointer() && (op == Op::Eq || op == Op::Ne)) {
    if (a.isLiteral) std::swap(a, b);
    if (a.neverNull && b.isLiteral) return Condition(op == Op::Ne);
    if (a.kind == Form::Pointer && b.isLiteral) return testOf(op, a, {.code = "NULL"});
    if (a.kind == Form::Pointer && b.kind == Form::Pointer && a.type->name == b.type->name &&
        a.code != b.code && !(a.neverNull && b.neverNull))
      return testOf(op, a, b);
  }
  a = asNumber(std::move(a));
  b = asNumber(std::move(b));
  if (const std::optional<bool> truth = decided(op, a, b)) return Condition(*truth);
  if (compareAsTheyAre(a, b)) return testOf(op, a, b);
  return testOf(op, a.isLiteral ? a : widened(a), b.isLiteral ? b : widened(b));
}

} // namespace

Term integerTerm(Int value) {
  if (value < -kLongest - 1 || value > 2 * kLongest + 1)
    throw Obstacle("a constant has over 64 bits");
  Term term{.code = toString(value), .low = value, .high = value, .isLiteral = true};
  if (value > kLongest) term.kind = Form::Unsigned;
  if (magnitude(value) > std::numeric_limits<std::int32_t>::max())
    term.code += value > kLongest ? "UL" : "L";
  if (value < -kLongest) term.code = '(' + toString(-kLongest) + "L - 1)";
  return term;
}

Term realTerm(double value) {
  std::array<char, 32> digits{};
  std::string code(digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr);
  if (code.find_first_of(".e") == std::string::npos) code += ".0";
  if (std::isinf(value)) code = value < 0 ? "-__builtin_inf()" : "__builtin_inf()";
  if (std::isnan(value)) code = "__builtin_nan(\"\")";
  return {.kind = Form::Real, .code = code, .isLiteral = true};
}

Term nullTerm() { return {.kind = Form::Address, .code = "0", .isLiteral = true}; }

Term sizedTerm(std::string code, unsigned bits, bool isSigned) {
  const model::Type type{.bits = static_cast<std::uint8_t>(bits), .isSigned = isSigned};
  return {.kind = isSigned || bits < 32 ? Form::Signed : Form::Unsigned,
          .code = std::move(code),
          .low = type.lowest(),
          .high = type.highest()};
}

Term widened(Term term) {
  if (term.kind != Form::Wide) term.code = "TACIT_WIDE(" + term.code + ')';
  term.kind = Form::Wide;
  return term;
}

Term addressOf(Term pointer) {
  if (pointer.kind == Form::Address) return pointer;
  pointer.kind = Form::Address;
  pointer.code = "TACIT_ADDRESS(" + pointer.code + ')';
  pointer.low = 0;
  pointer.high = 2 * kLongest + 1;
  return pointer;
}

Term narrowed(Term term) {
  if (!term.isInteger()) throw Obstacle("a subscript or bound is no integer");
  return term.low >= -kLongest - 1 && term.high <= kLongest
             ? term
             : within(std::move(term), -kLongest, kLongest);
}

Term arithmetic(Op op, Term left, Term right) {
  if (left.isPointer() || right.isPointer()) return pointerArithmetic(op, left, right);
  if (left.kind == Form::Real || right.kind == Form::Real)
    return realArithmetic(op, asReal(std::move(left)), asReal(std::move(right)));
  return integerArithmetic(op, std::move(left), std::move(right));
}

Term wrapped(const std::string& code, unsigned bits, bool isSigned) {
  Term term = sizedTerm((isSigned ? "TACIT_INT(" : "TACIT_UINT(") + std::to_string(bits) + ", " +
                            code + ')',
                        bits, isSigned);
  term.kind = Form::Wide;
  return term;
}

Term converted(const std::string& type, Term term) {
  if (type == "double" || type == "long double") return asReal(std::move(term));
  if (type == "float") {
    if (term.isPointer()) throw Obstacle("it mixes pointers and floats");
    return {.kind = Form::Real,
            .code = "TACIT_AS(double, TACIT_AS(float, " + term.code + "))",
            .present = term.present};
  }
  if (type.ends_with('*') && term.isPointer()) {
    term = addressOf(std::move(term));
    term.stride = model::pointeeSizeOf(type);
    return term;
  }
  const std::optional<model::Type> target = model::integerTypeNamed(type);
  if (!target || target->bits > 64) throw Obstacle("it casts to a type that assertions lack");
  if (target->kind == model::Type::Kind::Bool) return termOf(truthOf(term));
  if (term.kind == Form::Real) {
    term.present =
        compared(Op::Gt, term, realTerm(static_cast<double>(target->lowest() - 1))).yes &&
        compared(Op::Lt, term, realTerm(static_cast<double>(target->highest() + 1))).yes;
    term.code = widened(term).code;
  }
  term = asNumber(std::move(term));
  Term result = wrapped(term.code, target->bits, target->isSigned);
  result.present = term.present;
  return result;
}

Term chosen(const Truth& condition, Term ifTrue, Term ifFalse) {
  const bool isReal = ifTrue.kind == Form::Real || ifFalse.kind == Form::Real;
  const bool isPointer = ifTrue.isPointer() && ifFalse.isPointer();
  for (Term* side : {&ifTrue, &ifFalse}) *side = isReal ? asReal(*side) : widened(asNumber(*side));
  Term term{.kind = ifTrue.kind,
            .code = '(' + condition.yes.simplified().operand() + " ? " + ifTrue.code + " : " +
                    ifFalse.code + ')',
            .present = (condition.yes && ifTrue.present) || (condition.no && ifFalse.present),
            .low = std::min(ifTrue.low, ifFalse.low),
            .high = std::max(ifTrue.high, ifFalse.high)};
  if (ifTrue.present.isConstant(true) && ifFalse.present.isConstant(true))
    term.present = (condition.yes || condition.no).simplified();
  if (isPointer) {
    term.kind = Form::Address;
    term.code = "TACIT_AS(size_t, " + term.code + ')';
    term.stride = std::max(ifTrue.stride, ifFalse.stride);
  }
  return term;
}

Truth compared(Op op, Term left, Term right) {
  const Condition present = left.present && right.present;
  const Condition test = comparison(op, std::move(left), std::move(right));
  return {present && test, present && !test};
}

Truth truthOf(const Term& term) {
  return compared(Op::Ne, term, term.isPointer() ? nullTerm() : integerTerm(0));
}

Term termOf(const Truth& truth) {
  return {.code = '(' + truth.yes.simplified().operand() + " ? 1 : 0)",
          .present = (truth.yes || truth.no).simplified(),
          .high = 1};
}

std::string stringCode(std::string_view text) {
  std::string code = "\"";
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    const bool pairsBadly = (c == '?' && code.back() == '?') || (c == '/' && code.back() == '*');
    if (c == '"' || c == '\\')
      code += {'\\', c};
    else if (byte < ' ' || byte > '~' || pairsBadly)
      code += {'\\', static_cast<char>('0' + (byte >> 6U)),
               static_cast<char>('0' + ((byte >> 3U) & 7U)), static_cast<char>('0' + (byte & 7U))};
    else
      code += c;
  }
  return code + '"';
}

} // namespace tacit::annotate
