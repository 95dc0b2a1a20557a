#include "driver/arguments.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <utility>

namespace tacit::driver {
namespace {

/// A file that names itself is left for clang to report.
void expandInto(Arguments& expanded, const Arguments& arguments, Arguments& openFiles) {
  for (const std::string& argument : arguments) {
    std::error_code ignored;
    if (!argument.starts_with('@') || std::ranges::count(openFiles, argument) != 0 ||
        !std::filesystem::is_regular_file(argument.substr(1), ignored)) {
      expanded.push_back(argument);
      continue;
    }
    std::ifstream file(argument.substr(1));
    const std::string text(std::istreambuf_iterator<char>(file), {});
    openFiles.push_back(argument);
    expandInto(expanded, splitResponseFile(text), openFiles);
    openFiles.pop_back();
  }
}

} // namespace

Arguments splitResponseFile(std::string_view text) {
  if (text.starts_with("\xef\xbb\xbf")) text.remove_prefix(3);
  Arguments words;
  std::string word;
  char quote = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '\\' && at + 1 < text.size())
      word += text[++at];
    else if (quote != 0 && letter == quote)
      quote = 0;
    else if (quote == 0 && (letter == '"' || letter == '\''))
      quote = letter;
    else if (quote != 0 || std::string_view(" \t\r\n").find(letter) == std::string_view::npos)
      word += letter;
    else if (!word.empty())
      words.push_back(std::exchange(word, {}));
  }
  if (!word.empty()) words.push_back(word);
  return words;
}

Arguments expandResponseFiles(const Arguments& arguments) {
  Arguments expanded;
  Arguments openFiles;
  expandInto(expanded, arguments, openFiles);
  return expanded;
}

} // namespace tacit::driver
