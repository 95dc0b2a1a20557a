#include "import/text.h"

#include "base/text.h"

#include <algorithm>
#include <charconv>

namespace tacit::import {
namespace {

constexpr char lowerLetter(char c) {
  return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

template <class Number, class... Base>
std::optional<Number> parseWhole(std::string_view text, Base... base) {
  Number value{};
  const auto [stop, error] = std::from_chars(text.begin(), text.end(), value, base...);
  if (error != std::errc{} || stop != text.end()) return std::nullopt;
  return value;
}

} // namespace

std::string_view takeWord(std::string_view& text) {
  const std::string_view word(text.begin(), std::ranges::find_if(text, isBlank));
  text = trimmed(text.substr(word.size()));
  return word;
}

std::string lowered(std::string_view text) {
  std::string result(text);
  std::ranges::transform(result, result.begin(), lowerLetter);
  return result;
}

bool sameWord(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, lowerLetter, lowerLetter);
}

bool isOneOf(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view word) { return sameWord(text, word); });
}

std::string shown(std::string_view text) {
  constexpr std::size_t kLongest = 120;
  return '\'' + harmless(text.substr(0, kLongest)) + (text.size() > kLongest ? "...'" : "'");
}

std::optional<Int> parseInteger(std::string_view text) {
  std::string_view digits = text;
  const bool negative = digits.starts_with('-');
  if (negative || digits.starts_with('+')) digits.remove_prefix(1);
  const bool hexadecimal = digits.starts_with("0x") || digits.starts_with("0X");
  const auto size = hexadecimal ? parseWhole<std::uint64_t>(digits.substr(2), 16)
                                : parseWhole<std::uint64_t>(digits, 10);
  if (size) {
    const Int value = negative ? -Int{*size} : Int{*size};
    return value < INT64_MIN ? std::nullopt : std::optional(value);
  }
  if (sameWord(text, "true")) return 1;
  if (sameWord(text, "false")) return 0;
  return std::nullopt;
}

std::optional<double> parseReal(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  const std::size_t comma = text.find(',');
  if (comma == std::string_view::npos) return parseWhole<double>(text);
  std::string withPoint(text);
  withPoint[comma] = '.';
  return parseWhole<double>(withPoint);
}

} // namespace tacit::import
