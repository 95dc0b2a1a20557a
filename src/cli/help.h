// What `tacit` says of itself. All of it comes from the table of commands.
#pragma once

#include "cli/commands.h"

#include <string>

namespace tacit::cli {

std::string_view version();

/// The command's own, and those that every command takes.
Options allOptionsOf(Command& command);

inline bool isPositional(const Option& option) { return !option.names.starts_with('-'); }
inline bool isTrailing(const Option& option) { return option.names == "--"; }
inline bool isList(const Option& option) {
  return std::holds_alternative<std::vector<std::string>*>(option.target);
}
inline bool isFlag(const Option& option) { return std::holds_alternative<bool*>(option.target); }
std::string longName(const Option& option);

/// `-o, --output FILE`.
std::string headingOf(const Option& option);
/// Its help, with its choices and its default.
std::string descriptionOf(const Option& option);
/// `tacit why [OPTIONS] NAME EXPRESSION`.
std::string usageOf(const CommandEntry& entry, const Options& options);

std::string helpOf(const CommandEntry& entry, const Options& options);
std::string generalHelp();

inline constexpr std::string_view kPurpose =
    "Tacit watches a C or C++ program run its tests, and writes down the contracts that it keeps.";
inline constexpr std::string_view kFirstUse =
    "tacit-cc -o ring_test ring.c ring_test.c\ntacit learn -- ./ring_test\ntacit show";
inline constexpr std::string_view kExitStatus =
    "The exit status is 0 for success, 1 for a finding, and 2 for a wrong call or bad input.";

} // namespace tacit::cli
