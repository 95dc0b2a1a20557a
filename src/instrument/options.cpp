#include "instrument/options.h"

#include "base/globs.h"

#include <algorithm>
#include <filesystem>

namespace tacit::instrument {
namespace {

void setOption(Options& options, std::string_view name, const std::string& value) {
  if (name == "only") options.only.push_back(value);
  if (name == "skip") options.skip.push_back(value);
  if (name == "enforce") options.enforcedSpec = value;
  if (name == "checks") options.checksFunctions = value != "loops";
  if (name == "checks") options.checksLoops = value != "functions";
  if (name == "harden") options.hardens = true;
  if (name == "left-out") options.leftOutList = value;
  if (name == "spec") options.recordedSpec = value;
  if (name == "paths" || name == "screen") options.pathsOnly = true;
  if (name == "screen") options.screenedPoints = value;
  if (name == "inject") options.injects = true;
  if (name == "debug" && value != "full")
    options.debugInfo = value == "lines" ? Options::DebugInfo::Lines : Options::DebugInfo::None;
  if (name == "system" && !value.empty()) {
    std::error_code ignored;
    const auto folder = std::filesystem::absolute(value, ignored) / "";
    if (!ignored) options.systemFolders.push_back(folder.lexically_normal());
  }
}

} // namespace

Options Options::parse(std::string_view text) {
  Options options;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    const std::string_view name = line.substr(0, line.find('='));
    setOption(options, name, std::string(line.substr(std::min(name.size() + 1, line.size()))));
  }
  return options;
}

bool Options::isSystemFile(const std::string& path) const {
  // Clang reaches the C++ headers through `/bin/../lib/gcc/.../../../include`.
  const std::string underUsr = "/usr" + path;
  return std::ranges::any_of(systemFolders, [&](const std::string& folder) {
    return path.starts_with(folder) || underUsr.starts_with(folder + "c++/");
  });
}

bool Options::selects(const std::string& function, const std::string& path) const {
  const auto matches = [&](const std::string& glob) { return globMatches(glob, function, path); };
  return (only.empty() || std::ranges::any_of(only, matches)) &&
         std::ranges::none_of(skip, matches);
}

} // namespace tacit::instrument
