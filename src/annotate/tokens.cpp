#include "annotate/tokens.h"

#include <algorithm>
#include <cctype>
#include <string>

namespace tacit::annotate {
namespace {

bool isWordByte(char c) {
  const auto byte = static_cast<unsigned char>(c);
  return std::isalnum(byte) != 0 || c == '_' || c == '$' || byte >= 0x80;
}

std::size_t lengthThrough(std::string_view rest, std::string_view closer, std::size_t from) {
  const std::size_t found = rest.find(closer, from);
  return found == std::string_view::npos ? rest.size() : found + closer.size();
}

/// Up to and with `closer`, or up to the end of the line: skipped code may have a lone apostrophe.
std::size_t lengthOnLine(std::string_view rest, std::optional<char> closer) {
  for (std::size_t at = 1; at < rest.size(); ++at) {
    if (rest[at] == '\\')
      at += rest.substr(at + 1).starts_with("\r\n") ? 2 : 1;
    else if (rest[at] == closer)
      return at + 1;
    else if (rest[at] == '\n' || rest[at] == '\r')
      return at;
  }
  return rest.size();
}

std::size_t wordLength(std::string_view rest) {
  const bool isNumber = std::isdigit(static_cast<unsigned char>(rest[0])) != 0;
  std::size_t length = 0;
  while (length < rest.size() && (isWordByte(rest[length]) || (isNumber && rest[length] == '\'')))
    ++length;
  const std::string_view word = rest.substr(0, length);
  const bool isRaw = word == "R" || word == "LR" || word == "uR" || word == "UR" || word == "u8R";
  if (!isRaw || !rest.substr(length).starts_with('"')) return length;
  const std::size_t open = std::min(rest.find('('), rest.size());
  return lengthThrough(rest, ')' + std::string(rest.substr(length + 1, open - length - 1)) + '"',
                       open);
}

std::size_t tokenLength(std::string_view rest) {
  if (rest.empty()) return 0;
  if (rest.starts_with("/*")) return lengthThrough(rest, "*/", 2);
  if (rest.starts_with("//")) return lengthOnLine(rest, std::nullopt);
  if (rest[0] == '"' || rest[0] == '\'') return lengthOnLine(rest, rest[0]);
  return isWordByte(rest[0]) ? wordLength(rest) : 1;
}

} // namespace

Token tokenAt(std::string_view text, std::size_t offset) {
  const std::size_t begin = std::min(text.find_first_not_of(" \t\r\n\f\v", offset), text.size());
  return {text.substr(begin, tokenLength(text.substr(begin))), begin};
}

Token codeAt(std::string_view text, std::size_t offset) {
  Token token = tokenAt(text, offset);
  while (token.isComment()) token = tokenAt(text, token.end());
  return token;
}

std::optional<std::size_t> findSymbol(std::string_view text, std::size_t offset, char symbol) {
  int depth = 0;
  for (Token token = codeAt(text, offset); !token.text.empty(); token = codeAt(text, token.end())) {
    const char first = token.text[0];
    if (first == symbol && depth == 0) return token.begin;
    if (first == '(' || first == '[' || first == '{') ++depth;
    if (first == ')' || first == ']' || first == '}') --depth;
    if (depth < 0 || first == '#') break;
  }
  return std::nullopt;
}

bool hasWord(std::string_view text, std::string_view word) {
  if (text.find(word) == std::string_view::npos) return false;
  for (Token token = tokenAt(text, 0); !token.text.empty(); token = tokenAt(text, token.end()))
    if (token.text == word) return true;
  return false;
}

std::size_t startOfLine(std::string_view text, std::size_t offset) {
  return text.substr(0, offset).rfind('\n') + 1;
}

std::size_t startOfNextLine(std::string_view text, std::size_t offset) {
  return lengthThrough(text, "\n", offset);
}

} // namespace tacit::annotate
