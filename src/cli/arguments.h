#pragma once

#include "cli/commands.h"

#include <optional>
#include <string>
#include <vector>

namespace tacit::cli {

/// Fills the targets of the command's options, or gives its help if the arguments ask for that.
/// Throws `Error` for a wrong call.
std::optional<std::string> readArguments(const CommandEntry& entry, Command& command,
                                         std::vector<std::string> arguments);

} // namespace tacit::cli
