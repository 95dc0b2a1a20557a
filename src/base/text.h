// Helpers for text that people read or wrote. It is UTF-8, but need not be valid.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tacit {

struct CodePoint {
  char32_t value = 0;
  std::size_t bytes = 1;
  /// If not, `value` is the one stray byte.
  bool valid = true;

  /// False for what a terminal would obey or hide: controls, direction marks, stray bytes.
  bool isPrintable() const;
};

/// Of a text that is not empty.
CodePoint firstCodePoint(std::string_view text);
void appendUtf8(std::string& text, char32_t codePoint);

/// With each byte that is not printable written as `\x1b`, so the result is one line of UTF-8.
std::string harmless(std::string_view text);
/// A C string literal, in ASCII, that holds exactly these bytes.
std::string quotedForC(std::string_view bytes);

/// The columns that it takes on a terminal.
std::size_t displayWidth(std::string_view text);

std::string_view trimmed(std::string_view text);
/// Without their `\n`. A final `\n` starts no further line.
std::vector<std::string_view> splitLines(std::string_view text);
std::string joined(std::span<const std::string> parts, std::string_view separator);

/// "4,210".
std::string withCommas(std::uint64_t number);
/// "1 call", "4,210 calls".
std::string counted(std::uint64_t number, std::string_view noun);

/// The candidate that `word` is most likely a misspelling of, if any is close.
std::optional<std::string> nearest(std::string_view word, std::span<const std::string> candidates);
/// "; did you mean 'x'?" for the nearest candidate, or else `otherwise`.
std::string suggestion(std::string_view word, std::span<const std::string> candidates,
                       std::string_view otherwise = {});

} // namespace tacit
