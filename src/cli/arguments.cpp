#include "cli/arguments.h"

#include "base/error.h"
#include "base/text.h"
#include "cli/help.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace tacit::cli {
namespace {

using Words = std::vector<std::string>;

template <typename Number>
Number numberFrom(const Option& option, const std::string& word) {
  Number value = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  if (error != std::errc() || end != word.data() + word.size() || word.starts_with('-') ||
      !std::isfinite(value))
    throw Error(longName(option) + " takes a " + (std::is_integral_v<Number> ? "whole " : "") +
                "number from 0 up, not '" + word + "'");
  return value;
}

/// Stores the words given for an option in its target.
struct Assigner {
  const Option& option;
  const Words& words;

  void operator()(bool* flag) const {
    if (words.back() != "true" && words.back() != "1")
      throw Error(longName(option) + " takes no value; give it alone");
    *flag = true;
  }
  void operator()(std::string* text) const { *text = words.back(); }
  void operator()(Words* list) const { *list = words; }
  void operator()(std::optional<double>* number) const { (*this)(&number->emplace()); }
  template <typename Number>
  void operator()(Number* number) const {
    *number = numberFrom<Number>(option, words.back());
  }
};

void assign(const Option& option, const Words& words) {
  if (words.empty()) return;
  for (const std::string& word : words) {
    if (!option.choices.empty() && std::ranges::find(option.choices, word) == option.choices.end())
      throw Error(longName(option) + " cannot be '" + word + "'; choose " +
                  joined(option.choices, ", "));
    if (word.empty()) throw Error(longName(option) + " is empty; give it a value");
  }
  std::visit(Assigner{option, words}, option.target);
}

CLI::Option* declare(CLI::App& app, const Option& option) {
  if (isFlag(option)) return app.add_flag(option.names);
  CLI::Option* declared = app.add_option(option.names, CLI::callback_t());
  if (isPositional(option) && isList(option)) declared->expected(1, -1)->allow_extra_args();
  return declared->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

void rejectExtra(const std::string& word, const Options& options, const std::string& seeHelp) {
  if (word == "--") return;
  if (!word.starts_with('-')) {
    const bool runsCommands = std::ranges::any_of(options, isTrailing);
    throw Error("unexpected argument '" + word + "'" +
                (runsCommands ? "; put '--' before the command to run"
                              : "; quote a value that has spaces, or see its --help"));
  }
  Words known;
  for (const Option& option : options)
    if (!isPositional(option) && !isTrailing(option)) known.push_back(longName(option));
  const std::string given = word.substr(0, word.find('='));
  if (!word.starts_with("--") && word.find_first_of(" <>=") != std::string::npos)
    throw Error("'" + word + "' reads as an option; put '--' before it");
  throw Error("unknown option '" + given + "'" +
              (given.size() > 2 ? suggestion(given, known, seeHelp) : seeHelp));
}

} // namespace

std::optional<std::string> readArguments(const CommandEntry& entry, Command& command,
                                         Words arguments) {
  const Options options = allOptionsOf(command);
  const std::string seeHelp = "; see 'tacit " + std::string(entry.name) + " --help'";

  const auto dashes = std::ranges::find(arguments, "--");
  if (std::any_of(arguments.begin(), dashes, [](auto& a) { return a == "--help" || a == "-h"; }))
    return helpOf(entry, options);
  Words trailing;
  if (dashes != arguments.end() && std::ranges::any_of(options, isTrailing)) {
    trailing.assign(dashes + 1, arguments.end());
    arguments.erase(dashes, arguments.end());
  }

  CLI::App app;
  app.set_help_flag();
  app.allow_extras();
  std::vector<CLI::Option*> declared;
  for (const Option& option : options)
    declared.push_back(isTrailing(option) ? nullptr : declare(app, option));
  try {
    app.parse(Words(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::ArgumentMismatch& error) {
    const std::string message = error.what();
    throw Error(message.substr(0, message.find(':')) + " needs a value" + seeHelp);
  } catch (const CLI::ParseError& error) {
    throw Error(error.what() + seeHelp);
  }
  for (const std::string& word : app.remaining()) rejectExtra(word, options, seeHelp);

  for (std::size_t i = 0; i < options.size(); ++i) {
    const Words& words = declared[i] != nullptr ? declared[i]->results() : trailing;
    if (words.empty() && options[i].required)
      throw Error(longName(options[i]) + " is missing" + seeHelp);
    if (isTrailing(options[i]))
      *std::get<Words*>(options[i].target) = words;
    else
      assign(options[i], words);
  }
  return std::nullopt;
}

} // namespace tacit::cli
