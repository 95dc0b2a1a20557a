// What the profile knows of the program's source, whether or not it ran.
#pragma once

#include "profile/layer.h"

#include <filesystem>
#include <optional>

namespace tacit::profile {

struct FunctionPlace {
  std::string file;
  std::uint32_t line = 0;
  std::string name;

  friend auto operator<=>(const FunctionPlace&, const FunctionPlace&) = default;
};

struct Outline {
  /// Every function that has probes. Empty in a profile from before they were listed.
  std::set<FunctionPlace> functions;
  /// By path: the `stableHash` of the MD5, in hexadecimal, that the compiler took of the file.
  std::map<std::string, Versions> sources;
};

/// Of the newest builds. Empty if the folder holds no profile.
Outline loadOutline(const std::filesystem::path& folder);

/// The content of `Section::Functions`, or nothing if all the modules were imported.
std::optional<std::string> packFunctions(std::span<const summary::LoadedModule> modules);

} // namespace tacit::profile
