#include "localize/source_text.h"

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <utility>

#include <md5.h>

namespace tacit::localize {
namespace {

/// A profile from elsewhere may name any path.
constexpr std::uintmax_t kLargestSource = std::uintmax_t{32} << 20U;

std::vector<std::string> linesAsCompiled(const model::SourceFile& file) try {
  std::error_code error;
  if (std::filesystem::file_size(file.path, error) > kLargestSource || error) return {};
  const std::string bytes = readFile(file.path);
  char digest[MD5_DIGEST_STRING_LENGTH];
  MD5Data(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size(), digest);
  if (!file.checksum.empty() && file.checksum != digest) return {};
  const std::string text = decodeText(bytes);
  const std::vector<std::string_view> lines = splitLines(text);
  return {lines.begin(), lines.end()};
} catch (const Error&) {
  return {};
}

bool isNamePart(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

/// With the inside of each literal blanked, and without a comment at its end.
std::string codeOfLine(std::string_view line) {
  std::string code(line);
  char quote = 0;
  for (std::size_t at = 0; at < code.size(); ++at) {
    if (quote == 0) {
      if (code.compare(at, 2, "//") == 0 || code.compare(at, 2, "/*") == 0)
        code.resize(at);
      else if (code[at] == '"' || code[at] == '\'')
        quote = code[at];
    } else if (code[at] == quote) {
      quote = 0;
    } else if (std::exchange(code[at], '_') == '\\' && at + 1 < code.size()) {
      code[++at] = '_';
    }
  }
  return code;
}

bool isSeparator(std::string_view code, std::size_t at) {
  const std::string_view rest = code.substr(at);
  return rest.starts_with("&&") || rest.starts_with("||") || rest.find_first_of(";,?{}") == 0;
}

/// Whether the parenthesis at `at` follows a keyword or a name, and so is no mere grouping.
bool opensList(std::string_view code, std::size_t at) {
  const std::string_view before = trimmed(code.substr(0, at));
  return !before.empty() && isNamePart(before.back()) && !before.ends_with("return");
}

/// The position of the separator or the unmatched `)` that ends what starts at `at`.
std::size_t endOfOperand(std::string_view code, std::size_t at) {
  for (int depth = 0; at < code.size(); ++at) {
    if (code[at] == '(' || code[at] == '[') ++depth;
    if (code[at] == ')' || code[at] == ']') --depth;
    if (depth < 0 || (depth == 0 && isSeparator(code, at))) break;
  }
  return at;
}

/// Going back from `at`, over what the compiler gives no column: constants, casts and `!`.
std::size_t startOfOperand(std::string_view code, std::size_t at) {
  for (int depth = 0; at > 0; --at) {
    const char letter = code[at - 1];
    if (letter == ')' || letter == ']') ++depth;
    if ((letter == '(' || letter == '[') && --depth < 0) break;
    const bool assigns =
        letter == '=' && code[at] != '=' &&
        (at < 2 || std::string_view("=!<>").find(code[at - 2]) == std::string::npos);
    if (depth == 0 && (isSeparator(code, at - 1) || (at > 1 && isSeparator(code, at - 2)) ||
                       code.substr(0, at).ends_with("return ") ||
                       (assigns && code.substr(0, at).find('(') == std::string::npos)))
      break;
  }
  return at;
}

} // namespace

std::string_view SourceText::line(const model::SourceFile& file, std::uint32_t number) {
  const auto [entry, isNew] = files_.try_emplace(file.path);
  if (isNew) entry->second = linesAsCompiled(file);
  if (entry->second.empty()) missing_.insert(file.path);
  return number == 0 || number > entry->second.size() ? std::string_view()
                                                      : entry->second[number - 1];
}

ConditionText conditionAt(std::string_view line, std::uint32_t column) {
  const std::string code = codeOfLine(line);
  if (column == 0 || column > code.size()) return {};
  std::size_t start = startOfOperand(code, column - 1);
  std::size_t end = endOfOperand(code, start);
  // Out of the parentheses that hold nothing else: `!(x = next()) == 0`.
  while (start > 0 && code[start - 1] == '(' && !opensList(code, start - 1) && end < code.size() &&
         code[end] == ')') {
    start = startOfOperand(code, start - 1);
    end = endOfOperand(code, start);
  }
  const std::string_view text = trimmed(line.substr(start, end - start));
  const std::size_t bang = code.find_first_not_of(" \t(", start);
  // A `!` that the compiler computes, as in a loop's condition, is where the column points.
  return {std::string(text), bang < column - 1 && code[bang] == '!' && code[bang + 1] != '!'};
}

std::string possibleMacroAt(std::string_view line, std::uint32_t column) {
  if (column == 0 || column > line.size()) return {};
  const std::string_view rest = line.substr(column - 1);
  const std::string name(rest.begin(), std::ranges::find_if_not(rest, isNamePart));
  const auto isCapital = [](char letter) { return letter >= 'A' && letter <= 'Z'; };
  const auto isSmall = [](char letter) { return letter >= 'a' && letter <= 'z'; };
  const bool isCalled = trimmed(rest.substr(name.size())).starts_with('(');
  const bool isLoud = std::ranges::any_of(name, isCapital) && std::ranges::none_of(name, isSmall);
  const bool isKeyword = name == "sizeof" || name == "if" || name == "while" || name == "for";
  return (isCalled && !isKeyword) || isLoud ? name : std::string();
}

std::optional<Sides> sidesAt(std::string_view line, std::uint32_t column, std::string_view sign) {
  const std::string code = codeOfLine(line);
  if (column == 0 || column > code.size() || !code.substr(column - 1).starts_with(sign))
    return std::nullopt;
  const std::size_t start = startOfOperand(code, column - 1);
  const std::size_t after = column - 1 + sign.size();
  const std::size_t end = endOfOperand(code, after);
  Sides sides{std::string(trimmed(line.substr(start, column - 1 - start))),
              std::string(trimmed(line.substr(after, end - after)))};
  if (sides.left.empty() || sides.right.empty() || end == code.size()) return std::nullopt;
  return sides;
}

} // namespace tacit::localize
