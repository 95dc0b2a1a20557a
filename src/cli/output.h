// Where results and messages go.
#pragma once

#include "base/error.h"
#include "cli/command.h"
#include "report/page.h"

#include <string>
#include <string_view>

namespace tacit::cli {

/// The `--format` and `-o` of a command that prints results.
struct Output {
  std::string format = "text";
  /// Empty or `-` for standard output.
  std::string file;

  /// Gives `options` with those two added.
  Options addTo(Options options, std::vector<std::string> formats = {"text", "json"});

  bool isJson() const { return format == "json"; }
  /// On a terminal, its width within sensible limits, and colour unless `NO_COLOR` is set.
  report::Style style() const;

  /// Replaces the file atomically. Throws `Error` if the write fails.
  void write(std::string_view results) const;
};

/// One line on standard error, with control characters made harmless.
void say(std::string_view message);
/// In a compiler's style, with a caret under the mistake.
void say(const SourceError& mistake);
/// One line, after "tacit: warning: ".
void warn(std::string_view message);

} // namespace tacit::cli
