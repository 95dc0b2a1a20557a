#include "cli/help.h"

#include "base/text.h"

#include <utility>

namespace tacit::cli {
namespace {

/// A heading, and a text that stays right of `column`.
std::string helpRow(std::string_view heading, std::size_t column, std::string_view text) {
  constexpr std::size_t kWidth = 100;
  std::string rows;
  std::string row = "  " + std::string(heading) + ' ';
  if (row.size() >= column) {
    row.back() = '\n';
    rows = std::exchange(row, {});
  }
  while (true) {
    row.resize(column, ' ');
    const std::size_t end =
        text.size() > kWidth - column ? text.rfind(' ', kWidth - column) : std::string_view::npos;
    rows += row.append(text.substr(0, end)) + '\n';
    if (end == std::string_view::npos) return rows;
    text.remove_prefix(end + 1);
    row.clear();
  }
}

std::string indentedLines(std::string_view text) {
  std::string lines;
  for (const std::string_view line : splitLines(text)) lines += "  " + std::string(line) + '\n';
  return lines;
}

} // namespace

std::string_view version() { return TACIT_VERSION; }

Options allOptionsOf(Command& command) {
  Options options = command.options();
  options.push_back({"--profile", &command.profileFolder, "DIR", "The folder of learned data"});
  return options;
}

std::string longName(const Option& option) {
  return option.names.substr(option.names.rfind(',') + 1);
}

std::string headingOf(const Option& option) {
  std::string heading = option.names;
  if (const std::size_t comma = heading.find(','); comma != std::string::npos)
    heading.insert(comma + 1, " ");
  if (isPositional(option) || isFlag(option)) return heading;
  return heading + ' ' + (option.value.empty() ? joined(option.choices, "|") : option.value);
}

std::string descriptionOf(const Option& option) {
  std::string text = option.help;
  if (!option.choices.empty() && (isPositional(option) || !option.value.empty()))
    text += " (" + joined(option.choices, ", ") + ')';
  auto* const* initial = std::get_if<std::string*>(&option.target);
  if (initial != nullptr && !(*initial)->empty() && text.find("(default") == std::string::npos)
    text += " (default: " + **initial + ')';
  return text;
}

std::string usageOf(const CommandEntry& entry, const Options& options) {
  std::string usage = "tacit " + std::string(entry.name) + " [OPTIONS]";
  for (const Option& option : options)
    if (option.required && !isPositional(option) && !isTrailing(option))
      usage += ' ' + headingOf(option).substr(headingOf(option).find("--"));
  for (const Option& option : options) {
    if (!isPositional(option) && !isTrailing(option)) continue;
    const std::string word =
        isTrailing(option) ? "-- " + option.value : option.names + (isList(option) ? "..." : "");
    usage += option.required ? ' ' + word : " [" + word + ']';
  }
  return usage;
}

std::string helpOf(const CommandEntry& entry, const Options& options) {
  constexpr std::size_t kHelpColumn = 26;
  std::string help = std::string(entry.summary) + ".\n\nUsage: " + usageOf(entry, options) + "\n\n";
  for (const Option& option : options)
    help += helpRow(headingOf(option), kHelpColumn, descriptionOf(option));
  return help + "\nExamples:\n" + indentedLines(entry.examples);
}

std::string generalHelp() {
  constexpr std::size_t kSummaryColumn = 14;
  std::string help = std::string(kPurpose) + "\n\nUsage: tacit COMMAND [OPTIONS]\n\n";
  for (const CommandEntry& entry : commands())
    help += helpRow(entry.name, kSummaryColumn, entry.summary);
  return help + "\nA first use:\n" + indentedLines(kFirstUse) +
         "\n'tacit COMMAND --help' explains a command, and 'tacit --version' names this "
         "release.\n" +
         std::string(kExitStatus) + '\n';
}

} // namespace tacit::cli
