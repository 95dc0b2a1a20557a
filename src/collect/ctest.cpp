// Runs from CTest's own list of tests, with the properties that decide how each is run and judged.
#include "base/error.h"
#include "base/text.h"
#include "collect/child.h"
#include "collect/collect.h"

#include <algorithm>
#include <filesystem>
#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <ranges>

namespace tacit::collect {
namespace {

using Json = nlohmann::json;
using Names = std::vector<std::string>;

class Properties {
public:
  explicit Properties(const Json& test) {
    for (const Json& property : test.value("properties", Json::array()))
      values_[property.at("name").get<std::string>()] = property.at("value");
  }

  template <class Value>
  std::optional<Value> get(const char* name) const {
    return values_.contains(name) ? std::optional(values_.at(name).get<Value>()) : std::nullopt;
  }
  bool flag(const char* name) const { return get<bool>(name).value_or(false); }
  Names list(const char* name) const { return get<Names>(name).value_or(Names{}); }

private:
  Json values_ = Json::object();
};

Json listTests(const std::string& directory) {
  std::error_code ignored;
  if (!std::filesystem::is_directory(directory, ignored))
    throw Error(fmt::format("'{}' is not a folder; give --ctest a CMake build folder",
                            harmless(directory)));
  Child ctest({.command = {"ctest", "--show-only=json-v1"},
               .directory = directory,
               .streams = Launch::Streams::CaptureOutputOnly,
               .ownGroup = false});
  while (!ctest.wait(std::chrono::hours(1))) {
  }
  if (ctest.status() != 0)
    throw Error(fmt::format("ctest cannot list the tests in '{}'; run ctest -N there to see why",
                            harmless(directory)));
  // Scripts that discover tests may print before the list does.
  const std::string output = "\n" + ctest.takeOutput();
  const std::size_t start = output.rfind("\n{\n");
  if (start == std::string::npos) return Json::array();
  return Json::parse(output.substr(start)).value("tests", Json::array());
}

std::optional<std::string> valueIn(const Names& environment, const std::string& name) {
  for (const std::string& setting : std::views::reverse(environment)) {
    if (setting == name) return std::nullopt;
    if (setting.starts_with(name + "=")) return setting.substr(name.size() + 1);
  }
  const char* ours = std::getenv(name.c_str());
  return ours == nullptr ? std::nullopt : std::optional<std::string>(ours);
}

/// Applies a `NAME=OPERATION:VALUE` of ENVIRONMENT_MODIFICATION.
void modify(Names& environment, const Names& original, const std::string& change) {
  const std::size_t equals = change.find('=');
  const std::size_t colon = change.find(':', equals);
  if (colon == std::string::npos) return;
  const std::string name = change.substr(0, equals);
  const std::string operation = change.substr(equals + 1, colon - equals - 1);
  std::optional<std::string> value = change.substr(colon + 1);

  const std::string before = valueIn(environment, name).value_or("");
  std::string separator;
  if (!before.empty() && operation.starts_with("path_list")) separator = ":";
  if (!before.empty() && operation.starts_with("cmake_list")) separator = ";";
  if (operation.ends_with("_append"))
    value = before + separator + *value;
  else if (operation.ends_with("_prepend"))
    value = *value + separator + before;
  else if (operation == "unset")
    value.reset();
  else if (operation == "reset")
    value = valueIn(original, name);
  environment.push_back(value ? name + "=" + *value : name);
}

Run runOf(const Json& test, const Properties& properties, const std::string& directory) {
  Run run{.name = test.at("name").get<std::string>(),
          .command = test.value("command", Names{}),
          .directory = properties.get<std::string>("WORKING_DIRECTORY").value_or(directory),
          .environment = properties.list("ENVIRONMENT"),
          .timeout = properties.get<double>("TIMEOUT"),
          .rule = {.willFail = properties.flag("WILL_FAIL"),
                   .skipStatus = properties.get<int>("SKIP_RETURN_CODE"),
                   .passPatterns = properties.list("PASS_REGULAR_EXPRESSION"),
                   .failPatterns = properties.list("FAIL_REGULAR_EXPRESSION"),
                   .skipPatterns = properties.list("SKIP_REGULAR_EXPRESSION")},
          .locks = properties.list("RESOURCE_LOCK"),
          .serial = properties.flag("RUN_SERIAL")};
  if (run.timeout <= 0.0) run.timeout.reset();
  const Names original = run.environment;
  for (const std::string& change : properties.list("ENVIRONMENT_MODIFICATION"))
    modify(run.environment, original, change);
  if (properties.flag("DISABLED")) run.skipReason = "it is disabled";
  if (run.command.empty()) run.failReason = "its program is missing; build it first";
  return run;
}

/// The tests that have each name in a list property.
std::multimap<std::string, std::size_t> indexBy(const std::vector<Properties>& tests,
                                                const char* property) {
  std::multimap<std::string, std::size_t> index;
  for (std::size_t test = 0; test < tests.size(); ++test)
    for (const std::string& name : tests[test].list(property)) index.emplace(name, test);
  return index;
}

void linkRuns(std::vector<Run>& runs, const std::vector<Properties>& tests) {
  std::multimap<std::string, std::size_t> named;
  for (std::size_t test = 0; test < runs.size(); ++test) named.emplace(runs[test].name, test);
  const auto setups = indexBy(tests, "FIXTURES_SETUP");
  const auto users = indexBy(tests, "FIXTURES_REQUIRED");
  for (std::size_t test = 0; test < runs.size(); ++test) {
    const auto add = [&](std::vector<std::size_t>& to, const auto& index, const char* property) {
      for (const std::string& name : tests[test].list(property))
        for (auto [at, end] = index.equal_range(name); at != end; ++at)
          if (at->second != test) to.push_back(at->second);
    };
    Run& run = runs[test];
    add(run.needs, setups, "FIXTURES_REQUIRED");
    run.after = run.needs;
    add(run.after, named, "DEPENDS");
    add(run.after, setups, "FIXTURES_CLEANUP");
    add(run.after, users, "FIXTURES_CLEANUP");
  }
}

} // namespace

std::vector<Run> ctestRuns(const std::string& directory) try {
  std::vector<Run> runs;
  std::vector<Properties> tests;
  for (const Json& test : listTests(directory))
    runs.push_back(runOf(test, tests.emplace_back(test), directory));
  if (runs.empty())
    throw Error(fmt::format("ctest finds no tests in '{}'; give --ctest the build folder of a "
                            "project that calls enable_testing()",
                            harmless(directory)));
  linkRuns(runs, tests);
  return runs;
} catch (const Json::exception&) {
  throw Error(fmt::format("cannot read ctest's list of the tests in '{}'; use CMake 3.14 or later",
                          harmless(directory)));
}

} // namespace tacit::collect
