#include "model/spelling.h"
#include "model/syntax.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

namespace tacit::model {
namespace {

constexpr int kConditionalLevel = 0;
constexpr int kUnaryLevel = 11;
constexpr int kPostfixLevel = 12;

bool isBitwise(Op op) { return op == Op::BitAnd || op == Op::BitOr || op == Op::BitXor; }
bool isShift(Op op) { return op == Op::Shl || op == Op::Shr; }

template <typename Float>
std::string shortestDigits(Float value) {
  std::array<char, 32> buffer{};
  std::string text(buffer.data(), std::to_chars(buffer.begin(), buffer.end(), value).ptr);
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

std::string floatText(double value) {
  if (std::isnan(value)) return "NAN";
  if (std::isinf(value)) return value < 0 ? "-INFINITY" : "INFINITY";
  std::string wide = shortestDigits(value);
  if (std::abs(value) > std::numeric_limits<float>::max()) return wide;
  const auto narrowed = static_cast<float>(value);
  std::string narrow = shortestDigits(narrowed) + 'f';
  return static_cast<double>(narrowed) == value && narrow.size() < wide.size() ? narrow : wide;
}

std::string maskText(Int value) {
  if (value < 0) return value == -1 ? "-1" : '~' + maskText(~value);
  if (value < 10) return toString(value);
  std::string digits;
  for (; value != 0; value /= 16) digits.insert(digits.begin(), "0123456789abcdef"[value % 16]);
  return "0x" + digits;
}

bool isNumber(const Expr& expr) { return expr.is(Op::Integer) || expr.is(Op::Float); }

bool isNegativeNumber(const Expr& expr) {
  if (expr.is(Op::Float)) return std::signbit(expr.real()) && !std::isnan(expr.real());
  return expr.is(Op::Integer) && expr.value() < 0 && expr.text().empty();
}

int levelOf(const Expr& expr) {
  if (const BinaryOperator* found = binaryOperator(expr.op())) return found->precedence;
  switch (expr.op()) {
  case Op::Conditional: return kConditionalLevel;
  case Op::Deref:
  case Op::AddressOf:
  case Op::Negate:
  case Op::Not:
  case Op::Complement:
  case Op::Cast:
  // In `1.x` the dot would read as part of the number.
  case Op::Integer:
  case Op::Float: return kUnaryLevel;
  default: return kPostfixLevel;
  }
}

/// Whether readers and compilers want parentheses round `inner` that the grammar does not.
bool isEasilyMisread(Op outer, Op inner, bool onLeft) {
  if (inner == Op::Not) return onLeft && (isComparison(outer) || isBitwise(outer));
  if (binaryOperator(inner) == nullptr) return false;
  if (isBitwise(outer) || isShift(outer)) return inner != outer;
  if (isComparison(outer)) return isComparison(inner) || isShift(inner);
  return (outer == Op::Or && inner == Op::And) ||
         ((outer == Op::Or || outer == Op::And) && isBitwise(inner));
}

std::string wordText(const std::string& word) {
  return !word.empty() && identifierLength(word) == word.size() ? word : quotedText(word, '`');
}

class Printer {
public:
  std::string take() { return std::move(out_); }

  void write(const Expr& expr) {
    switch (expr.op()) {
    case Op::Unknown: out_ += '?'; break;
    case Op::Integer: writeInteger(expr); break;
    case Op::Float: out_ += floatText(expr.real()); break;
    case Op::String: out_ += quotedText(expr.text(), '"'); break;
    case Op::Null: out_ += "NULL"; break;
    case Op::Name: writeName(expr.text()); break;
    case Op::Internal: out_ += '$' + wordText(expr.text()); break;
    case Op::Slot: out_ += '%' + toString(expr.value()); break;
    case Op::Deref: writeUnary('*', expr[0], false); break;
    case Op::AddressOf: writeUnary('&', expr[0], expr[0].is(Op::AddressOf)); break;
    case Op::Negate: writeUnary('-', expr[0], isNumber(expr[0]) || expr[0].is(Op::Negate)); break;
    case Op::Not: writeUnary('!', expr[0], false); break;
    case Op::Complement: writeUnary('~', expr[0], expr[0].is(Op::Integer)); break;
    case Op::Member: writeMember(expr); break;
    case Op::Index: writeIndex(expr); break;
    case Op::Conditional: writeConditional(expr); break;
    case Op::Cast: writeCast(expr); break;
    case Op::Call: writeCall(expr); break;
    default: writeBinary(expr); break;
    }
  }

private:
  void writeOperand(const Expr& expr, int lowestLevel, bool parenthesise = false) {
    parenthesise = parenthesise || levelOf(expr) < lowestLevel;
    if (parenthesise) out_ += '(';
    write(expr);
    if (parenthesise) out_ += ')';
  }

  void writeName(const std::string& text) {
    out_ += isPlainName(text) ? text : quotedText(text, '`');
  }

  void writeInteger(const Expr& expr) {
    const std::string& text = expr.text();
    const bool isAscii = std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; });
    const bool readable = !text.empty() && (isAscii || isPlainName(text));
    out_ += readable ? text : toString(expr.value());
  }

  void writeUnary(char symbol, const Expr& operand, bool parenthesise) {
    out_ += symbol;
    writeOperand(operand, kUnaryLevel, parenthesise);
  }

  void writeMember(const Expr& expr) {
    const bool arrow = expr[0].is(Op::Deref);
    writeOperand(arrow ? expr[0][0] : expr[0], kPostfixLevel);
    out_ += arrow ? "->" : ".";
    writeName(expr.text());
  }

  void writeIndex(const Expr& expr) {
    writeOperand(expr[0], kPostfixLevel);
    out_ += '[';
    write(expr[1]);
    out_ += ']';
  }

  void writeConditional(const Expr& expr) {
    writeOperand(expr[0], kConditionalLevel + 1, isBitwise(expr[0].op()));
    out_ += " ? ";
    writeOperand(expr[1], kConditionalLevel + 1);
    out_ += " : ";
    write(expr[2]);
  }

  void writeCast(const Expr& expr) {
    const std::string& type = expr.text();
    const bool plain = !type.empty() && castTypeLength(type + ')') == type.size();
    out_ += plain ? '(' + type + ')' : "(typename " + quotedText(type, '`') + ')';
    writeOperand(expr[0], kUnaryLevel);
  }

  void writeCall(const Expr& expr) {
    out_ += wordText(expr.text()) + '(';
    for (const Expr& argument : expr.operands()) {
      if (&argument != expr.operands().data()) out_ += ", ";
      write(argument);
    }
    out_ += ')';
  }

  void writeSide(const BinaryOperator& outer, const Expr& side, const Expr& other, bool onLeft) {
    const bool testsMask = (outer.op == Op::Eq || outer.op == Op::Ne) && isBitwise(other.op());
    if (side.is(Op::Integer) && side.text().empty() &&
        (isBitwise(outer.op) || (testsMask && side.value() > 0)))
      out_ += maskText(side.value());
    else
      writeOperand(side, outer.precedence + (onLeft ? 0 : 1),
                   isEasilyMisread(outer.op, side.op(), onLeft));
  }

  void writeBinary(const Expr& expr) {
    Op op = expr.op();
    Expr right = expr[1];
    if ((op == Op::Add || op == Op::Sub) && isNegativeNumber(right) && right.value() != kIntMin) {
      op = op == Op::Add ? Op::Sub : Op::Add;
      right = right.is(Op::Float) ? real(-right.real()) : integer(-right.value());
    }
    const BinaryOperator& outer = *binaryOperator(op);
    writeSide(outer, expr[0], right, true);
    out_.append(" ").append(outer.symbol).append(" ");
    writeSide(outer, right, expr[0], false);
  }

  std::string out_;
};

} // namespace

std::string print(const Expr& expr) {
  Printer printer;
  printer.write(expr);
  return printer.take();
}

bool isPlainName(std::string_view text) {
  return !text.empty() && qualifiedNameLength(text) == text.size() &&
         keywordConstant(text).is(Op::Unknown) && !integerTypeNamed(text) && text != "float" &&
         text != "double" && text != "typename";
}

Expr literalOf(Int value, const Type& type) {
  if (type.isPointer() && value == 0) return null();
  // Smaller and larger numbers are sentinels, which the source spells in decimal.
  if (type.isPointer() && value >> 16 != 0 && value >> 48 == 0) {
    char digits[16];
    const auto address = static_cast<std::uint64_t>(value);
    char* end = std::to_chars(digits, std::end(digits), address, 16).ptr;
    return integer(value, "0x" + std::string(digits, end));
  }
  if (type.kind == Type::Kind::Bool && (value == 0 || value == 1))
    return integer(value, value == 1 ? "true" : "false");
  // An unsigned char is as often a small count as one of the rarer control characters.
  const bool isControl = value == '\t' || value == '\n' || value == '\r' ||
                         (type.isSigned && (value == 0 || (value >= '\b' && value <= '\f')));
  if (type.kind == Type::Kind::Char && ((value >= ' ' && value <= '~') || isControl))
    return integer(value, quotedText(std::string(1, static_cast<char>(value)), '\''));
  if (type.enumerators)
    for (const Enumerator& each : *type.enumerators)
      if (each.value == value && isPlainName(each.name)) return integer(value, each.name);
  return integer(value);
}

} // namespace tacit::model
