// Runs that the user lists.
#include "base/error.h"
#include "base/files.h"
#include "base/shell.h"
#include "base/text.h"
#include "collect/collect.h"

#include <fmt/core.h>

namespace tacit::collect {

std::vector<Run> commandRuns(const std::vector<std::string>& command) {
  if (command.empty()) throw Error("no command follows --; write it there, as in -- ./tests");
  std::vector<std::string> words(command.size());
  std::ranges::transform(command, words.begin(), typedWord);
  return {Run{.name = joined(words, " "), .command = command, .foreground = true}};
}

std::vector<Run> eachRuns(const std::string& file) {
  const std::string text = readTextFile(file);
  if (text.find('\0') != std::string::npos)
    throw Error(fmt::format("'{}' is not text; give --each a file with one command on each line",
                            harmless(file)));
  std::vector<Run> runs;
  for (const std::string_view line : splitLines(text)) {
    const std::string name(trimmed(line));
    if (name.empty() || name.starts_with('#')) continue;
    runs.push_back({.name = name, .command = {"/bin/sh", "-c", "--", std::string(line)}});
  }
  if (runs.empty())
    throw Error(fmt::format("'{}' has no commands; write one on each line", harmless(file)));
  return runs;
}

} // namespace tacit::collect
