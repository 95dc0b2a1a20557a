#include "base/error.h"
#include "base/text.h"
#include "cli/arguments.h"
#include "cli/help.h"
#include "cli/output.h"

#include <algorithm>
#include <csignal>

namespace tacit::cli {
namespace {

const CommandEntry& commandNamed(const std::string& name) {
  std::vector<std::string> names;
  for (const CommandEntry& entry : commands()) {
    if (entry.name == name) return entry;
    names.emplace_back(entry.name);
  }
  if (name.starts_with('-'))
    throw Error("expected a command before '" + name + "'; see 'tacit --help'");
  throw Error("unknown command '" + name + "'" + suggestion(name, names, "; see 'tacit --help'"));
}

int dispatch(std::vector<std::string> arguments) {
  if (arguments.empty()) throw Error("a command is missing; see 'tacit --help'");
  if (arguments[0] == "--version") {
    Output().write("tacit " + std::string(version()) + '\n');
    return kSuccess;
  }
  if (arguments[0] == "--help" || arguments[0] == "-h" || arguments[0] == "help") {
    if (arguments.size() > 1) return dispatch({arguments[1], "--help"});
    Output().write(generalHelp());
    return kSuccess;
  }
  const CommandEntry& entry = commandNamed(arguments[0]);
  const CommandPtr command = entry.make();
  arguments.erase(arguments.begin());
  const std::optional<std::string> help = readArguments(entry, *command, std::move(arguments));
  if (!help) return command->run();
  Output().write(*help);
  return kSuccess;
}

} // namespace
} // namespace tacit::cli

int main(int argc, char** argv) {
  using namespace tacit::cli;
  // A write beyond `ulimit -f` then fails and is explained. Unlike ignoring the signal, a handler
  // does not pass to the programs that are started.
  std::signal(SIGXFSZ, [](int) {});
  try {
    return dispatch({argv + 1, argv + argc});
  } catch (const tacit::SourceError& error) {
    say(error);
  } catch (const tacit::Error& error) {
    say(std::string("tacit: ") + error.what());
  } catch (const std::bad_alloc&) {
    say("tacit: out of memory; record less with --tacit-only or --tacit-skip");
  } catch (const std::exception& error) {
    say(std::string("tacit: internal error: ") + error.what() + "; please report this");
  }
  return kWrongCall;
}
