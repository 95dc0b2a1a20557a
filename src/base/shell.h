// Text that a shell is to read.
#pragma once

#include <algorithm>
#include <cctype>
#include <string>
#include <string_view>

namespace tacit {

/// One word, always in quotes. This form suits fish too, for text with no backslash before a quote.
inline std::string shellWord(std::string_view text) {
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? R"('\'')" : std::string(1, c);
  return word + '\'';
}

/// The same as a person would type it: in quotes only if it needs them.
inline std::string typedWord(std::string_view text) {
  const auto isPlain = [](char c) {
    const auto byte = static_cast<unsigned char>(c);
    return std::isalnum(byte) != 0 || byte >= 0x80 ||
           std::string_view("%+,-./:=@_").find(c) != std::string_view::npos;
  };
  return !text.empty() && std::ranges::all_of(text, isPlain) ? std::string(text) : shellWord(text);
}

} // namespace tacit
