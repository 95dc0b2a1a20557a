// Scripts that complete commands, options and their values in bash, zsh and fish.
#include "base/shell.h"
#include "base/text.h"
#include "cli/help.h"
#include "cli/output.h"

#include <algorithm>

#include <fmt/core.h>

namespace tacit::cli {
namespace {

/// Calls `visit` with each command and its options.
template <typename Visit>
std::string forEachCommand(const Visit& visit) {
  std::string text;
  for (const CommandEntry& entry : commands()) {
    const CommandPtr command = entry.make();
    text += visit(entry, allOptionsOf(*command));
  }
  return text;
}

bool isNamedOption(const Option& option) { return !isPositional(option) && !isTrailing(option); }

std::vector<std::string> spellingsOf(const Option& option) {
  if (option.names == longName(option)) return {option.names};
  return {option.names.substr(0, option.names.find(',')), longName(option)};
}

bool takesFolder(const Option& option) { return option.value == "DIR"; }
bool takesNumber(const Option& option) {
  return !isList(option) && !std::holds_alternative<std::string*>(option.target);
}

std::string bashCase(const CommandEntry& entry, const Options& options) {
  std::string values;
  std::string names = "--help";
  std::string operands;
  for (const Option& option : options) {
    if (isPositional(option)) operands += joined(option.choices, " ");
    if (!isNamedOption(option)) continue;
    names += ' ' + longName(option);
    if (isFlag(option)) continue;
    values +=
        fmt::format("        {}) {} ;;\n", joined(spellingsOf(option), "|"),
                    !option.choices.empty() ? "choices=" + shellWord(joined(option.choices, " "))
                    : takesFolder(option)   ? "compopt -o dirnames +o default 2>/dev/null"
                    : takesNumber(option)   ? "compopt +o default 2>/dev/null"
                                            : ":");
  }
  return fmt::format("    {})\n      case $previous in\n{}        *) if [[ $word == -* ]]; then "
                     "choices={}; else choices={}; fi ;;\n      esac ;;\n",
                     entry.name, values, shellWord(names), shellWord(operands));
}

std::string bashScript() {
  const std::string names = forEachCommand(
      [](const CommandEntry& entry, const Options&) { return std::string(entry.name) + ' '; });
  return R"sh(_tacit() {
  local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} choices='' at
  COMPREPLY=()
  # What follows -- belongs to another program.
  for ((at = 1; at < COMP_CWORD; at++)); do [[ ${COMP_WORDS[at]} == -- ]] && return; done
  # Bash cuts --format=json into three words.
  [[ $word == = ]] && word=''
  [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}
  case $( ((COMP_CWORD > 1)) && echo "${COMP_WORDS[1]}") in
    '' | help) choices=')sh" +
         names + "help --help --version' ;;\n" + forEachCommand(bashCase) + R"sh(  esac
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _tacit tacit
)sh";
}

std::string zshAction(const Option& option) {
  if (!option.choices.empty()) return '(' + joined(option.choices, " ") + ')';
  return takesFolder(option) ? "_files -/" : takesNumber(option) ? " " : "_files";
}

std::string zshCase(const CommandEntry& entry, const Options& options) {
  std::string line = fmt::format("    {}) _arguments -S", entry.name);
  std::string operands = "_files";
  for (const Option& option : options) {
    if (isPositional(option) && !option.choices.empty()) operands = zshAction(option);
    if (!isNamedOption(option)) continue;
    std::string help = option.help;
    std::erase_if(help, [](char c) { return c == '[' || c == ']'; });
    for (const std::string& name : spellingsOf(option))
      line += " \\\n      " +
              shellWord(fmt::format("{}{}{}[{}]{}", isList(option) ? "*" : "", name,
                                    isFlag(option) || !name.starts_with("--") ? "" : "=", help,
                                    isFlag(option) ? "" : ":value:" + zshAction(option)));
  }
  return line + " \\\n      " + shellWord("*:operand:" + operands) + " ;;\n";
}

std::string zshScript() {
  return "#compdef tacit\n_tacit() {\n  local -a names=(" +
         forEachCommand([](const CommandEntry& entry, const Options&) {
           return "\n    " + shellWord(fmt::format("{}:{}", entry.name, entry.summary));
         }) +
         R"sh()
  if ((CURRENT == 2)); then _describe command names; return; fi
  shift words
  ((CURRENT--))
  case $words[1] in
)sh" + forEachCommand(zshCase) +
         R"sh(  esac
}
# This file may be sourced, or loaded from $fpath as the function itself.
if [[ $funcstack[1] == _tacit ]]; then _tacit "$@"; else compdef _tacit tacit; fi
)sh";
}

std::string fishLines(const CommandEntry& entry, const Options& options) {
  std::string lines = fmt::format("complete -c tacit -n __fish_use_subcommand -f -a {} -d {}\n",
                                  entry.name, shellWord(entry.summary));
  for (const Option& option : options) {
    if (isTrailing(option) || (isPositional(option) && option.choices.empty())) continue;
    lines += fmt::format("complete -c tacit -n '__fish_seen_subcommand_from {}'", entry.name);
    for (const std::string& name :
         isPositional(option) ? std::vector<std::string>() : spellingsOf(option))
      lines += name.starts_with("--") ? " -l " + name.substr(2) : " -s " + name.substr(1);
    if (!option.choices.empty())
      lines += " -x -a " + shellWord(joined(option.choices, " "));
    else if (takesFolder(option))
      lines += " -x -a '(__fish_complete_directories)'";
    else if (!isFlag(option))
      lines += takesNumber(option) ? " -x" : " -r";
    lines += " -d " + shellWord(option.help) + '\n';
  }
  return lines;
}

class Completion final : public Command {
public:
  Options options() override {
    return {{"SHELL", &shell_, "", "The shell to write for", {"bash", "zsh", "fish"}, true},
            {"-o,--output", &output_.file, "FILE", "Write here instead of to standard output"}};
  }

  int run() override {
    output_.write(shell_ == "bash"  ? bashScript()
                  : shell_ == "zsh" ? zshScript()
                                    : forEachCommand(fishLines));
    return kSuccess;
  }

private:
  std::string shell_;
  Output output_;
};

} // namespace

CommandPtr makeCompletion() { return std::make_unique<Completion>(); }

} // namespace tacit::cli
