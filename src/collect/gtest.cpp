#include "collect/gtest.h"

#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "collect/child.h"

#include <algorithm>
#include <filesystem>
#include <iterator>
#include <map>
#include <sstream>

namespace tacit::collect {
namespace {

constexpr std::string_view kFilterFlag = "--gtest_filter=";
constexpr std::chrono::seconds kTimeToList(60);

/// The words of the run's command. Empty for a shell line that is more than a program and words.
std::vector<std::string> plainCommandOf(const Run& run) {
  if (run.command.size() != 4 || run.command.front() != "/bin/sh" || run.command[1] != "-c")
    return run.command;
  if (run.command.back().find_first_of("|&;<>()$`\\\"'~#{") != std::string::npos) return {};
  std::istringstream line(run.command.back());
  return {std::istream_iterator<std::string>(line), {}};
}

std::filesystem::path programOf(const std::string& word, const Run& run) {
  if (word.find('/') != std::string::npos) return std::filesystem::path(run.directory) / word;
  const char* folders = std::getenv("PATH");
  std::istringstream list(folders == nullptr ? "" : folders);
  std::error_code ignored;
  for (std::string folder; std::getline(list, folder, ':');)
    if (const auto path = std::filesystem::path(folder) / word; exists(path, ignored)) return path;
  return {};
}

/// Asking any other program for its cases would run it once more, with an argument of ours. Every
/// GoogleTest program names the function that registers a test, or holds the library's help text.
bool usesGoogleTest(const std::filesystem::path& program) try {
  if (!is_regular_file(program)) return false;
  const std::string bytes = readFile(program);
  return bytes.starts_with("\177ELF") && program.filename() != "tacit" &&
         (bytes.find("_ZN7testing8internal23MakeAndRegisterTestInfo") != std::string::npos ||
          bytes.find("contains tests written using Google Test") != std::string::npos);
} catch (const std::exception&) {
  return false;
}

/// The listing has each suite on a line that ends in a dot, and then its cases indented.
std::vector<std::string> casesIn(std::string_view listing) {
  std::vector<std::string> cases;
  std::string suite;
  for (const std::string_view line : splitLines(listing)) {
    const std::string word(trimmed(line.substr(0, line.find('#'))));
    if (word.empty() || word.find(' ') != std::string::npos) continue;
    if (!line.starts_with("  "))
      suite = word.ends_with('.') ? word : "";
    else if (!suite.empty())
      cases.push_back(suite + word);
  }
  return cases;
}

bool isDisabled(const std::string& name) {
  return name.starts_with("DISABLED_") || name.find(".DISABLED_") != std::string::npos ||
         name.find("/DISABLED_") != std::string::npos;
}

std::vector<std::string> listCases(const Run& run, std::vector<std::string> command) try {
  const bool runsDisabled = std::ranges::count(command, "--gtest_also_run_disabled_tests") != 0;
  command.emplace_back("--gtest_list_tests");
  Child child({.command = std::move(command),
               .directory = run.directory,
               .environment = run.environment,
               .streams = Launch::Streams::CaptureOutputOnly});
  if (!child.wait(kTimeToList) || child.status() != 0) return {};
  std::vector<std::string> cases = casesIn(child.takeOutput());
  if (!runsDisabled) std::erase_if(cases, isDisabled);
  return cases;
} catch (const Error&) {
  return {};
}

bool namesOneCase(const std::string& word) {
  return word.starts_with(kFilterFlag) &&
         word.find_first_of("*?:-", kFilterFlag.size()) == std::string::npos;
}

std::vector<Run> casesOf(const Run& run, std::map<std::filesystem::path, bool>& programs) {
  const std::vector<std::string> command = plainCommandOf(run);
  // What such a rule expects is of the program as a whole.
  if (command.empty() || !run.skipReason.empty() || !run.failReason.empty() || run.rule.willFail ||
      !run.rule.passPatterns.empty() || std::ranges::any_of(command, namesOneCase))
    return {run};
  const auto [program, isNew] = programs.try_emplace(programOf(command.front(), run));
  if (isNew) program->second = usesGoogleTest(program->first);
  const auto names = program->second ? listCases(run, command) : std::vector<std::string>();
  if (names.size() < 2) return {run};
  std::vector<Run> cases;
  for (const std::string& name : names) {
    Run& each = cases.emplace_back(run);
    each.name = name;
    each.foreground = false;
    each.command = command;
    each.command.push_back(std::string(kFilterFlag) + name);
    each.rule.skipPatterns.emplace_back(R"(\[  SKIPPED \] 1 test)");
    // The cases of one program may share files, as they never overlapped before.
    each.locks.push_back("the cases of " + run.name);
  }
  return cases;
}

} // namespace

std::vector<Run> withCasesApart(const std::vector<Run>& runs) {
  std::map<std::filesystem::path, bool> programs;
  std::vector<Run> result;
  std::vector<std::size_t> starts;
  for (const Run& run : runs) {
    starts.push_back(result.size());
    std::ranges::move(casesOf(run, programs), std::back_inserter(result));
  }
  starts.push_back(result.size());
  for (Run& run : result) {
    for (std::vector<std::size_t>* indexes : {&run.after, &run.needs}) {
      for (const std::size_t old : std::exchange(*indexes, {}))
        for (std::size_t index = starts[old]; index < starts[old + 1]; ++index)
          indexes->push_back(index);
    }
  }
  return result;
}

} // namespace tacit::collect
