#include "cli/output.h"

#include "base/files.h"
#include "base/text.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>

#include <sys/ioctl.h>
#include <unistd.h>

namespace tacit::cli {
namespace {

constexpr unsigned kNarrowestPage = 60;

bool isStandardOutput(const std::string& file) { return file.empty() || file == "-"; }

std::string_view environmentValue(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr ? value : "";
}

} // namespace

Options Output::addTo(Options options, std::vector<std::string> formats) {
  options.push_back({"--format", &format, "", "How to write the results", std::move(formats)});
  options.push_back({"-o,--output", &file, "FILE", "Write the results to this file"});
  return options;
}

report::Style Output::style() const {
  report::Style style;
  if (!isStandardOutput(file) || ::isatty(STDOUT_FILENO) == 0) return style;
  style.colour = environmentValue("NO_COLOR").empty() && environmentValue("TERM") != "dumb";
  if (winsize size = {}; ::ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col != 0)
    style.width = std::clamp<unsigned>(size.ws_col, kNarrowestPage, style.width);
  return style;
}

void Output::write(std::string_view results) const {
  if (!isStandardOutput(file))
    replaceFile(file, results);
  else if (std::fwrite(results.data(), 1, results.size(), stdout) != results.size() ||
           std::fflush(stdout) != 0)
    throwFileError("write", "standard output", errno);
}

void say(std::string_view message) { std::fputs((harmless(message) + '\n').c_str(), stderr); }

void say(const SourceError& mistake) {
  say(mistake.what());
  std::fputs(mistake.excerpt(), stderr);
}

void warn(std::string_view message) { say("tacit: warning: " + std::string(message)); }

} // namespace tacit::cli
