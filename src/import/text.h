// Words and numbers as traces spell them.
#pragma once

#include "base/integer.h"

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

namespace tacit::import {

constexpr bool isBlank(char c) { return c == ' ' || c == '\t' || c == '\r'; }
constexpr bool isDigit(char c) { return c >= '0' && c <= '9'; }

constexpr std::string_view trimmed(std::string_view text) {
  while (!text.empty() && isBlank(text.back())) text.remove_suffix(1);
  while (!text.empty() && isBlank(text.front())) text.remove_prefix(1);
  return text;
}

/// Removes the first blank-separated word from `text`, and the blanks after it.
std::string_view takeWord(std::string_view& text);

std::string lowered(std::string_view text);

/// These ignore letter case.
bool sameWord(std::string_view a, std::string_view b);
bool isOneOf(std::string_view text, std::initializer_list<std::string_view> words);

/// For a message: in quotes, shortened, and with no control characters.
std::string shown(std::string_view text);

/// Decimal, `0x` hexadecimal, `true` or `false`, that fits 64 bits with or without a sign.
std::optional<Int> parseInteger(std::string_view text);

/// With a decimal point or comma. Also NaN and the infinities.
std::optional<double> parseReal(std::string_view text);

} // namespace tacit::import
