// How to read logs of events, for the commands that take them.
#pragma once

#include "cli/command.h"
#include "import/event_log.h"

namespace tacit::cli {

/// Gives `options` with those added that fill `target`.
inline Options withLogOptions(Options options, import::EventLogOptions& target) {
  options.insert(
      options.end(),
      {{"--event-regex", &target.expressions, "REGEX",
        "Read a text log, by the groups named event, trace, thread and object; may be repeated"},
       {"--last-event", &target.lastEvents, "EVENT",
        "After this event, an object's name in the log means a new object; may be repeated"}});
  return options;
}

} // namespace tacit::cli
