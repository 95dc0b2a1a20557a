#include "temporal/operations.h"

#include "base/error.h"
#include "base/text.h"

#include <algorithm>
#include <cctype>

namespace tacit::temporal {
namespace {

bool isNameLetter(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

/// `setup x()` has the keyword, and `setup(x)` and `state = 1` are code.
bool takeKeyword(std::string_view& text, std::string_view keyword) {
  if (!text.starts_with(keyword)) return false;
  std::string_view rest = text.substr(keyword.size());
  if (!rest.starts_with(' ') && !rest.starts_with('\t')) return false;
  rest = trimmed(rest);
  if (rest.starts_with('=')) return false;
  text = rest;
  return true;
}

/// The first `mark` that stands outside quotes, brackets, `::` and `? :`.
std::size_t findOutside(std::string_view code, std::string_view mark) {
  int depth = 0;
  char quote = 0;
  for (std::size_t at = 0; at < code.size(); ++at) {
    const char c = code[at];
    if (quote != 0) {
      if (c == '\\') ++at;
      if (c == quote) quote = 0;
    } else if (code.substr(at).starts_with("::")) {
      ++at;
    } else if (depth == 0 && code.substr(at).starts_with(mark)) {
      return at;
    } else if (c == '"' || c == '\'') {
      quote = c;
    } else if (std::string_view("([{?").find(c) != std::string_view::npos) {
      ++depth;
    } else if (depth > 0 && std::string_view(")]}:").find(c) != std::string_view::npos) {
      --depth;
    }
  }
  return std::string_view::npos;
}

Snippet statementOf(std::string_view code, std::string_view line, std::size_t number,
                    const std::string& path) {
  Snippet snippet{.line = number};
  if (takeKeyword(code, "when")) {
    const std::size_t colon = findOutside(code, ":");
    if (colon == std::string_view::npos || colon == 0 || colon + 1 == code.size())
      throw SourceError(path, number, line, code.data() - line.data(),
                        "expected 'when CONDITION: STATEMENT'");
    snippet.guard = trimmed(code.substr(0, colon));
    code = trimmed(code.substr(colon + 1));
  }
  snippet.code = code;
  if (std::ranges::all_of(code, isNameLetter)) snippet.code += "()";
  if (snippet.code.ends_with(';')) snippet.code.pop_back();
  return snippet;
}

} // namespace

Operations parseOperations(std::string_view text, const std::string& path) {
  Operations result{.path = path};
  std::size_t number = 0;
  for (const std::string_view line : splitLines(text)) {
    ++number;
    std::string_view code = trimmed(line.substr(0, findOutside(line, "//")));
    if (code.empty() || code == "#" || code.starts_with("# ")) continue;
    if (code.starts_with('#'))
      result.prelude.push_back({number, std::string(code)});
    else if (takeKeyword(code, "state"))
      result.prelude.push_back({number, std::string(code) + (code.ends_with(';') ? "" : ";")});
    else if (takeKeyword(code, "setup"))
      result.setup.push_back(statementOf(code, line, number, path));
    else if (takeKeyword(code, "teardown"))
      result.teardown.push_back(statementOf(code, line, number, path));
    else
      result.steps.push_back(statementOf(code, line, number, path));
  }
  if (result.steps.empty())
    throw Error("'" + path +
                "' lists no operation; put a call such as 'push(stack, 1)' on each line");
  return result;
}

} // namespace tacit::temporal
