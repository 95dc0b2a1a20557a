#include "model/spelling.h"

#include "base/text.h"
#include "model/syntax.h"

#include <algorithm>
#include <charconv>
#include <limits>

namespace tacit::model {
namespace {

constexpr std::string_view kEscapeLetters = "abfnrtv\\'\"`?";
constexpr std::string_view kEscapeValues = "\a\b\f\n\r\t\v\\'\"`?";
constexpr std::size_t kLongestTypeName = 1024;

unsigned digitValue(char c) {
  if (c >= '0' && c <= '9') return c - '0';
  if (c >= 'a' && c <= 'z') return c - 'a' + 10;
  return c >= 'A' && c <= 'Z' ? c - 'A' + 10 : 99;
}

/// Word processors put these in place of spaces, quotes and operators, so they are no letters.
bool isTypography(char32_t c) {
  return c == 0xa0 || c == 0xac || c == 0xd7 || (c >= 0x2000 && c <= 0x206f) ||
         (c >= 0x2190 && c <= 0x22ff) || c == 0x3000;
}

/// Of text in which brackets pair up and that has only what type names have, up to a `closer`.
std::size_t typeTextLength(std::string_view text, char closer) {
  text = text.substr(0, kLongestTypeName);
  std::string awaited(1, closer);
  for (std::size_t at = 0; at < text.size();) {
    const char c = text[at];
    if (c == awaited.back()) {
      awaited.pop_back();
      if (awaited.empty()) return at;
    } else if (const std::size_t kind = std::string_view("<([").find(c);
               kind != std::string::npos) {
      awaited += ">)]"[kind];
    } else if (const std::size_t word = identifierLength(text.substr(at))) {
      at += word - 1;
    } else if (digitValue(c) > 9 && std::string_view(" *:,").find(c) == std::string::npos) {
      return 0;
    }
    ++at;
  }
  return 0;
}

char readEscape(std::string_view text, std::size_t& at) {
  const std::size_t start = at++;
  if (at < text.size())
    if (const std::size_t known = kEscapeLetters.find(text[at]); known != std::string::npos) {
      ++at;
      return kEscapeValues[known];
    }
  const bool hex = text.substr(at).starts_with('x');
  if (hex) ++at;
  const std::string_view digits = text.substr(at, hex ? 2 : 3);
  std::uint8_t value = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value, hex ? 16 : 8);
  if (error != std::errc()) throw SyntaxError("unknown escape; write \\\\ for a backslash", start);
  at += static_cast<std::size_t>(end - digits.begin());
  return static_cast<char>(value);
}

/// All that C would take for one number, right or wrong.
std::string_view numberToken(std::string_view text) {
  const bool hex = text.starts_with("0x") || text.starts_with("0X");
  std::size_t end = 0;
  for (; end < text.size(); ++end) {
    const char c = text[end];
    const bool exponentSign = (c == '+' || c == '-') && !hex && digitValue(text[end - 1]) == 14;
    if (digitValue(c) >= 36 && c != '.' && c != '_' && !exponentSign) break;
  }
  return text.substr(0, end);
}

template <typename Float>
Expr floatFrom(std::string_view digits, bool negated, std::size_t offset) {
  Float value = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
  if (end != digits.end()) throw SyntaxError("malformed number", offset);
  if (error != std::errc()) throw SyntaxError("this number is out of range for its type", offset);
  return real(negated ? -value : value);
}

Expr integerFrom(std::string_view token, bool negated, std::size_t offset) {
  token = token.substr(0, token.find_last_not_of("uUlL") + 1);
  std::string_view digits = token;
  unsigned base = token.starts_with('0') ? 8 : 10;
  if (base == 8 && token.size() > 2 && (digitValue(token[1]) == 33 || digitValue(token[1]) == 11)) {
    base = digitValue(token[1]) == 33 ? 16 : 2;
    digits.remove_prefix(2);
  }
  const UInt limit = static_cast<UInt>(kIntMax) + (negated ? 1 : 0);
  UInt value = 0;
  for (const char c : digits) {
    if (digitValue(c) >= base) throw SyntaxError("malformed number", offset);
    if (value > (limit - digitValue(c)) / base)
      throw SyntaxError("this number needs more than 128 bits", offset);
    value = (value * base) + digitValue(c);
  }
  if (negated) return integer(static_cast<Int>(-value));
  return integer(static_cast<Int>(value), std::string(base == 16 ? token : ""));
}

} // namespace

const BinaryOperator* binaryOperator(Op op) {
  const auto* found = std::ranges::find(kBinaryOperators, op, &BinaryOperator::op);
  return found == kBinaryOperators.end() ? nullptr : found;
}

Expr keywordConstant(std::string_view word) {
  if (word == "NULL" || word == "nullptr") return null();
  if (word == "true" || word == "false") return integer(word == "true" ? 1 : 0, std::string(word));
  if (word == "INFINITY") return real(std::numeric_limits<double>::infinity());
  if (word == "NAN") return real(std::numeric_limits<double>::quiet_NaN());
  return {};
}

std::size_t identifierLength(std::string_view text) {
  if (text.empty() || digitValue(text[0]) <= 9 || text[0] == '$') return 0;
  std::size_t length = 0;
  while (length < text.size()) {
    const char c = text[length];
    const CodePoint next = firstCodePoint(text.substr(length));
    const bool foreign = next.value >= 0x80 && next.isPrintable() && !isTypography(next.value);
    if (!foreign && digitValue(c) >= 36 && c != '_' && c != '$') break;
    length += next.bytes;
  }
  return length;
}

std::size_t qualifiedNameLength(std::string_view text) {
  std::size_t length = 0;
  for (std::size_t next = text.starts_with("::") ? 2 : 0;;) {
    const std::size_t word = identifierLength(text.substr(next));
    if (word == 0) return length;
    next = length = next + word;
    if (text.substr(next).starts_with('<')) next += typeTextLength(text.substr(next + 1), '>') + 2;
    if (next > text.size() || !text.substr(next).starts_with("::")) return length;
    next += 2;
  }
}

std::size_t castTypeLength(std::string_view text) {
  const std::size_t length = typeTextLength(text, ')');
  const std::string_view type = trimmed(text.substr(0, length));
  if (qualifiedNameLength(type) == 0) return 0;
  const bool pointer = type.ends_with('*') || type.find(" (*)") != std::string::npos;
  return pointer || type == "float" || type == "double" || type == "long double" ||
                 integerTypeNamed(type)
             ? length
             : 0;
}

std::string quotedText(std::string_view bytes, char quote) {
  std::string text(1, quote);
  while (!bytes.empty()) {
    const CodePoint next = firstCodePoint(bytes);
    for (const char c : bytes.substr(0, next.bytes)) {
      const auto byte = static_cast<unsigned char>(c);
      const auto octal = [](unsigned digit) { return static_cast<char>('0' + (digit % 8)); };
      if (next.isPrintable() && c != quote && c != '\\')
        text += c;
      else if (const std::size_t known = kEscapeValues.find(c); known != std::string::npos)
        text += {'\\', kEscapeLetters[known]};
      else if (byte == 0 && bytes.size() == 1)
        text += "\\0";
      else // In C a hex escape would swallow the digits after it.
        text += {'\\', octal(byte / 64), octal(byte / 8), octal(byte)};
    }
    bytes.remove_prefix(next.bytes);
  }
  return text + quote;
}

std::string readQuoted(std::string_view text, std::size_t& offset) {
  const char quote = text[offset];
  std::string bytes;
  std::size_t at = offset + 1;
  while (at < text.size() && text[at] != quote)
    bytes += text[at] == '\\' ? readEscape(text, at) : text[at++];
  if (at == text.size()) throw SyntaxError(std::string("missing the closing ") + quote, offset);
  offset = at + 1;
  return bytes;
}

Expr readNumber(std::string_view text, std::size_t& offset, bool negated) {
  const std::size_t start = offset;
  const std::string_view token = numberToken(text.substr(start));
  offset += token.size();
  if (token.find_first_of("xX") != std::string::npos ||
      token.find_first_of(".eE") == std::string::npos)
    return integerFrom(token, negated, start);
  if (token.ends_with('f') || token.ends_with('F'))
    return floatFrom<float>(token.substr(0, token.size() - 1), negated, start);
  return floatFrom<double>(token, negated, start);
}

} // namespace tacit::model
