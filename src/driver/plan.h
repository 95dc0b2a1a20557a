#pragma once

#include "driver/invocation.h"

namespace tacit::driver {

struct Toolchain {
  /// clang or clang++.
  std::string compiler;
  /// The folder of the plugin and the runtime.
  std::string parts;
};

struct Plan {
  Arguments command;
  /// The value of `wire::kPassOptionsVariable`.
  std::string passOptions;
  /// The files of ours that the command uses.
  std::vector<std::string> parts;
  /// The files of the user's that the pass will read, if the command only compiles.
  std::vector<std::string> specs;
  /// The same, if it only preprocesses. See `headerMarking`.
  std::vector<std::string> markedSpecs;
};

Plan planCompilation(const Invocation& call, const Toolchain& toolchain);

} // namespace tacit::driver
