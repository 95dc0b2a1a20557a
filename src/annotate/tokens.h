// Enough of C's lexical rules to tell code from comments and literals, in any text.
#pragma once

#include <optional>
#include <string_view>

namespace tacit::annotate {

struct Token {
  /// Empty at the end of the text.
  std::string_view text;
  std::size_t begin = 0;

  std::size_t end() const { return begin + text.size(); }
  bool isComment() const { return text.starts_with("/*") || text.starts_with("//"); }
};

/// The first word, literal, comment or single symbol at or after `offset`.
Token tokenAt(std::string_view text, std::size_t offset);
/// The same, passing over comments.
Token codeAt(std::string_view text, std::size_t offset);

/// The next `symbol` outside brackets, unless a directive or a stray closing bracket comes first.
std::optional<std::size_t> findSymbol(std::string_view text, std::size_t offset, char symbol);

bool hasWord(std::string_view text, std::string_view word);

std::size_t startOfLine(std::string_view text, std::size_t offset);
/// Just past the line's end.
std::size_t startOfNextLine(std::string_view text, std::size_t offset);

} // namespace tacit::annotate
