// What the compiler wrapper asks of the pass.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tacit::instrument {

struct Options {
  enum class DebugInfo : std::uint8_t { None, Lines, Full };

  std::vector<std::string> only;
  std::vector<std::string> skip;
  /// Folders whose headers are not the user's, each ending in a slash.
  std::vector<std::string> systemFolders{"/usr/include/", "/usr/local/include/", "/usr/lib/"};
  /// The paths of the spec to compile in, of the list of what is left out of it, and of the spec
  /// whose values are all to be recorded. Each may be empty.
  std::string enforcedSpec;
  std::string leftOutList;
  std::string recordedSpec;
  /// Which lines of the enforced spec to compile in. Those of types go with those of functions.
  bool checksFunctions = true;
  bool checksLoops = true;
  /// Whether the functions of that spec also get every `steady` check that needs no evidence.
  bool hardens = false;
  /// Whether to record branches alone, and the path of the list of values to screen even so.
  bool pathsOnly = false;
  std::string screenedPoints;
  bool injects = false;
  /// How much to keep once the pass is done with it.
  DebugInfo debugInfo = DebugInfo::Full;

  /// Reads the format of `wire/pass_options.h`.
  static Options parse(std::string_view text);

  bool isSystemFile(const std::string& path) const;
  /// A glob may match the function's name, or the file's path from any folder on.
  bool selects(const std::string& function, const std::string& path) const;
};

} // namespace tacit::instrument
