#include "base/text.h"

#include <algorithm>
#include <array>
#include <numeric>

namespace tacit {
namespace {

constexpr std::size_t kLongestMisspelling = 256;

bool within(char32_t value, char32_t first, char32_t last) {
  return value >= first && value <= last;
}

std::size_t columnsOf(char32_t c) {
  if (within(c, 0x300, 0x36f) || within(c, 0xfe00, 0xfe0f)) return 0;
  const bool wide = within(c, 0x1100, 0x115f) || within(c, 0x2e80, 0xa4cf) ||
                    within(c, 0xac00, 0xd7a3) || within(c, 0xf900, 0xfaff) ||
                    within(c, 0xff00, 0xff60) || within(c, 0x1f300, 0x1faff) ||
                    within(c, 0x20000, 0x3fffd);
  return wide ? 2 : 1;
}

bool sameLetter(char a, char b) {
  const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
  return lower(a) == lower(b);
}

/// Insertions, deletions, replacements and swaps of neighbours. Letter case is free.
std::size_t editDistance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older(b.size() + 1);
  std::vector<std::size_t> previous(b.size() + 1);
  std::vector<std::size_t> current(b.size() + 1);
  std::iota(current.begin(), current.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older.swap(previous);
    previous.swap(current);
    current[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced = previous[j - 1] + (sameLetter(a[i - 1], b[j - 1]) ? 0 : 1);
      current[j] = std::min({replaced, previous[j] + 1, current[j - 1] + 1});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        current[j] = std::min(current[j], older[j - 2] + 1);
    }
  }
  return current.back();
}

} // namespace

bool CodePoint::isPrintable() const {
  return valid && value >= 0x20 && !within(value, 0x7f, 0x9f) && !within(value, 0x200b, 0x200f) &&
         !within(value, 0x2028, 0x202e) && !within(value, 0x2066, 0x2069) && value != 0xfeff;
}

CodePoint firstCodePoint(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  if (lead < 0x80) return {.value = lead};
  const CodePoint stray{.value = lead, .valid = false};
  const std::size_t bytes = 2 + (lead >= 0xe0 ? 1 : 0) + (lead >= 0xf0 ? 1 : 0);
  if (lead < 0xc2 || lead > 0xf4 || text.size() < bytes) return stray;
  char32_t value = lead & (0x7fU >> bytes);
  for (const char c : text.substr(1, bytes - 1)) {
    const auto byte = static_cast<unsigned char>(c);
    if ((byte & 0xc0U) != 0x80) return stray;
    value = (value << 6U) | (byte & 0x3fU);
  }
  constexpr std::array<char32_t, 3> kSmallest = {0x80, 0x800, 0x10000};
  if (!within(value, kSmallest.at(bytes - 2), 0x10ffff) || within(value, 0xd800, 0xdfff))
    return stray;
  return {.value = value, .bytes = bytes};
}

void appendUtf8(std::string& text, char32_t codePoint) {
  if (codePoint < 0x80) {
    text += static_cast<char>(codePoint);
    return;
  }
  unsigned following = 1 + (codePoint >= 0x800 ? 1 : 0) + (codePoint >= 0x10000 ? 1 : 0);
  text += static_cast<char>((0xff80U >> following) | (codePoint >> (6 * following)));
  while (following-- > 0)
    text += static_cast<char>(0x80U | ((codePoint >> (6 * following)) & 0x3fU));
}

std::string harmless(std::string_view text) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string safe;
  while (!text.empty()) {
    const CodePoint next = firstCodePoint(text);
    for (const char c : text.substr(0, next.bytes)) {
      const auto byte = static_cast<unsigned char>(c);
      if (next.isPrintable())
        safe += c;
      else
        safe += {'\\', 'x', kDigits[byte / 16], kDigits[byte % 16]};
    }
    text.remove_prefix(next.bytes);
  }
  return safe;
}

std::string quotedForC(std::string_view bytes) {
  const auto digit = [](unsigned value) { return static_cast<char>('0' + value % 8); };
  std::string literal = "\"";
  for (const char c : bytes) {
    const auto byte = static_cast<unsigned char>(c);
    // A question mark could start a trigraph.
    if (c == '"' || c == '\\' || c == '?') literal += '\\';
    // Octal, since a hex escape would swallow the digits after it.
    if (byte < ' ' || byte > '~')
      literal += {'\\', digit(byte / 64U), digit(byte / 8U), digit(byte)};
    else
      literal += c;
  }
  return literal + '"';
}

std::size_t displayWidth(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) {
    const CodePoint next = firstCodePoint(text);
    width += columnsOf(next.value);
    text.remove_prefix(next.bytes);
  }
  return width;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n\f\v";
  text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
  return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

std::vector<std::string_view> splitLines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, text.find('\n')));
    text.remove_prefix(std::min(lines.back().size() + 1, text.size()));
  }
  return lines;
}

std::string joined(std::span<const std::string> parts, std::string_view separator) {
  std::string whole;
  for (const std::string& part : parts) {
    if (&part != parts.data()) whole += separator;
    whole += part;
  }
  return whole;
}

std::string withCommas(std::uint64_t number) {
  std::string digits = std::to_string(number);
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return digits;
}

std::string counted(std::uint64_t number, std::string_view noun) {
  return withCommas(number) + ' ' + std::string(noun) + (number == 1 ? "" : "s");
}

std::optional<std::string> nearest(std::string_view word, std::span<const std::string> candidates) {
  if (word.size() > kLongestMisspelling) return std::nullopt;
  std::optional<std::string> best;
  std::size_t toBeat = ((word.size() + 2) / 3) + 1;
  for (const std::string& candidate : candidates) {
    if (candidate.size() >= word.size() + toBeat) continue;
    if (const std::size_t distance = editDistance(word, candidate); distance < toBeat) {
      toBeat = distance;
      best = candidate;
    }
  }
  return best;
}

std::string suggestion(std::string_view word, std::span<const std::string> candidates,
                       std::string_view otherwise) {
  const std::optional<std::string> meant = nearest(word, candidates);
  return meant ? "; did you mean '" + *meant + "'?" : std::string(otherwise);
}

} // namespace tacit
