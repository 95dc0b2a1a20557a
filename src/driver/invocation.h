// What a compiler command asks for, as far as the wrappers need to know.
#pragma once

#include "driver/arguments.h"

#include <cstdint>

namespace tacit::driver {

enum class Link : std::uint8_t { None, Program, ProgramWithoutLibc, SharedLibrary };
enum class Debug : std::uint8_t { None, Lines, Full };

struct Invocation {
  /// The user's arguments, less our own flags.
  Arguments forwarded;
  /// Our own flags, as the pass takes them: `only=*.c`.
  std::vector<std::string> passOptions;
  /// The folders that the command marks as holding system headers.
  std::vector<std::string> systemFolders;
  /// False if it only preprocesses or prints, or builds for another machine.
  bool instruments = false;
  Link link = Link::None;
  Debug debug = Debug::None;
  bool sanitizes = false;
  bool needsLifetimeMarkers = false;
};

/// Throws `Error` for a `--tacit-` flag that is unknown or lacks its value.
Invocation classify(const Arguments& arguments);

} // namespace tacit::driver
