#include "localize/test_code.h"

#include "base/globs.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <filesystem>

namespace tacit::localize {
namespace {

constexpr std::ptrdiff_t kTestsInASuite = 3;
constexpr auto kTestWords = std::to_array<std::string_view>(
    {"test", "tests", "testing", "testsuite", "unittest", "unittests", "selftest", "gtest",
     "googletest", "gmock", "unity", "doctest", "catch2", "mock", "mocks"});

/// `ParserTest2` and `parser_test` both give `parser` and `test`.
std::vector<std::string> wordsOfName(std::string_view name) {
  std::vector<std::string> words(1);
  bool afterLower = false;
  for (const char each : name) {
    const auto letter = static_cast<unsigned char>(each);
    const bool isLetter = std::isalpha(letter) != 0;
    if (!words.back().empty() && (!isLetter || (afterLower && std::isupper(letter) != 0)))
      words.emplace_back();
    if (isLetter) words.back() += static_cast<char>(std::tolower(letter));
    afterLower = std::islower(letter) != 0;
  }
  if (words.size() > 1 && words.back().empty()) words.pop_back();
  return words;
}

bool isTestWord(std::string_view word) { return std::ranges::count(kTestWords, word) != 0; }

/// `below` is the file's path from the folder that holds all the files.
bool isTestFile(const std::filesystem::path& below) {
  const std::vector<std::string> name = wordsOfName(below.stem().string());
  // As in `xmltest.cpp`, but not `latest.c`.
  const bool endsInTest =
      name.back().ends_with("test") &&
      std::ranges::none_of(std::array{"atest", "ntest", "otest", "ttest", "stest", "rtest"},
                           [&](const char* end) { return name.back().ends_with(end); });
  return endsInTest || isTestWord(name.front()) || isTestWord(name.back()) ||
         std::ranges::any_of(below.parent_path(), [](const std::filesystem::path& folder) {
           return isTestWord(folder.string()) || isTestWord(wordsOfName(folder.string()).back());
         });
}

bool isOfTestFramework(const std::string& function) {
  return function.ends_with("::TestBody") || function.starts_with("testing::") ||
         function.starts_with("Catch::") || function.starts_with("doctest::");
}

bool isNamedAsTest(const model::SiteFunction& function) {
  const std::vector<std::string> words = wordsOfName(function.name);
  return words.front() == "test" || words.back() == "test" || words.back() == "tests";
}

/// Unlike `test_bit(word, n)` or `ratio_test()`, of which a product may well have one or two.
bool isPlainlyATest(const model::SiteFunction& function) {
  return wordsOfName(function.name).front() == "test" &&
         std::ranges::none_of(function.lines, [](const model::LineWork& line) {
           return std::ranges::count(line.mentions, model::Mention::Kind::ReadParameter,
                                     &model::Mention::kind) != 0;
         });
}

std::filesystem::path commonFolderOf(const std::vector<model::SourceFile>& files) {
  std::filesystem::path common = std::filesystem::path(files.front().path).parent_path();
  for (const model::SourceFile& file : files)
    while (common.has_relative_path() && !file.path.starts_with(common.string() + '/'))
      common = common.parent_path();
  return common;
}

bool matchesAny(const std::vector<std::string>& globs, const std::string& function,
                const std::string& path) {
  return std::ranges::any_of(
      globs, [&](const std::string& glob) { return globMatches(glob, function, path); });
}

std::vector<std::string> globsThatMatchNothing(const model::SiteTable& table, const Scope& scope) {
  std::vector<std::string> globs = scope.excluded;
  globs.insert(globs.end(), scope.included.begin(), scope.included.end());
  std::erase_if(globs, [&](const std::string& glob) {
    return std::ranges::any_of(table.functions, [&](const model::SiteFunction& function) {
      return globMatches(glob, function.name, table.files[function.file].path);
    });
  });
  return globs;
}

} // namespace

TestCode findTestCode(const model::SiteTable& table, const Scope& scope) {
  if (table.files.empty()) return {};
  const std::filesystem::path root = commonFolderOf(table.files);
  std::vector<bool> testFiles;
  testFiles.reserve(table.files.size());
  for (const model::SourceFile& file : table.files)
    testFiles.push_back(isTestFile(std::filesystem::path(file.path).lexically_relative(root)));
  const auto tests = std::ranges::count(testFiles, true);
  // Where the tests have no files of their own, the names of functions must tell.
  const bool goesByFile = tests != 0 && tests != std::ssize(testFiles);
  const bool hasSuite = std::ranges::count_if(table.functions, isNamedAsTest) >= kTestsInASuite;

  TestCode found;
  for (const model::SiteFunction& function : table.functions) {
    const std::string& path = table.files[function.file].path;
    const bool isExcluded = matchesAny(scope.excluded, function.name, path);
    const bool isIncluded = matchesAny(scope.included, function.name, path);
    const bool isKnown =
        isOfTestFramework(function.name) || (goesByFile && testFiles[function.file]);
    const bool isGuessed =
        !goesByFile && (hasSuite ? isNamedAsTest(function) : isPlainlyATest(function));
    found.leftOut.push_back(isExcluded || (!isIncluded && (isKnown || isGuessed)));
    if (isGuessed && !isKnown && !isIncluded && !isExcluded) found.guessed.insert(function.name);
  }
  found.idleGlobs = globsThatMatchNothing(table, scope);
  return found;
}

} // namespace tacit::localize
