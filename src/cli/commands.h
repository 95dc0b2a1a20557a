// The commands of `tacit`. A new one is one file, a line here and a row in commands.cpp.
#pragma once

#include "cli/command.h"

#include <string_view>

namespace tacit::cli {

struct CommandEntry {
  std::string_view name;
  CommandPtr (*make)();
  std::string_view summary;
  /// One call on each line.
  std::string_view examples;
};

/// In the order of the help.
const std::vector<CommandEntry>& commands();

// Gather.
CommandPtr makeLearn();
CommandPtr makeImport();
CommandPtr makeMerge();
CommandPtr makeHarness();
CommandPtr makeRefine();

// Read.
CommandPtr makeShow();
CommandPtr makeWhy();
CommandPtr makeRules();
CommandPtr makeExport();
CommandPtr makeReport();

// Hold code to the contracts.
CommandPtr makeSave();
CommandPtr makeCheck();
CommandPtr makeDiff();
CommandPtr makeLocalize();
CommandPtr makeAnnotate();

// Notice faults of the hardware.
CommandPtr makeHarden();
CommandPtr makeInject();

// About Tacit itself.
CommandPtr makeDoctor();
CommandPtr makeManual();
CommandPtr makeCompletion();

} // namespace tacit::cli
