// What a command is. It describes its options as plain data, which keeps the argument parser's
// large header in one file.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace tacit::cli {

inline constexpr int kSuccess = 0;
inline constexpr int kFinding = 1;
inline constexpr int kWrongCall = 2;

struct Option {
  /// `--all`, `-j,--jobs`, `NAME` for a positional argument, or `--` for all that follows a `--`.
  std::string names;
  /// Keeps its value if the option is not given. A `bool` is a flag. Numbers are never negative.
  /// A list takes one value each time the option is given, or all remaining positional arguments.
  std::variant<bool*, std::string*, std::vector<std::string>*, unsigned*, std::uint64_t*, double*,
               std::optional<double>*>
      target;
  /// Stands for the value in the help: `FILE`.
  std::string value;
  std::string help;
  /// The values that a text or list may have, if not any.
  std::vector<std::string> choices = {};
  bool required = false;
};

using Options = std::vector<Option>;

class Command {
public:
  virtual ~Command() = default;

  /// Besides `--profile`, which every command takes. The targets are members of the command.
  virtual Options options() = 0;
  /// Gives the exit status. Throws `Error` for a wrong call or bad input.
  virtual int run() = 0;

  std::string profileFolder = ".tacit";
};

using CommandPtr = std::unique_ptr<Command>;

} // namespace tacit::cli
