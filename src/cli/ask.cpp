#include "cli/ask.h"

#include "base/text.h"
#include "cli/output.h"
#include "collect/descriptor.h"

#include <cctype>
#include <mutex>

#include <fcntl.h>
#include <sys/stat.h>

namespace tacit::cli {
namespace {

/// Byte by byte, so that what follows the line is left for the next run.
std::optional<std::string> readAnswerFrom(int descriptor) {
  std::string line;
  char letter = 0;
  while (::read(descriptor, &letter, 1) == 1) {
    if (letter == '\n') return line;
    line += static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  return line.empty() ? std::nullopt : std::optional(line);
}

/// From the standard input, or from the terminal if that has ended or is the program's own file.
std::optional<std::string> readAnswer(const collect::Run& run) {
  const collect::Descriptor terminal(::open("/dev/tty", O_RDONLY | O_CLOEXEC));
  struct stat input{};
  const bool isProgramsFile =
      run.foreground && ::fstat(STDIN_FILENO, &input) == 0 && S_ISREG(input.st_mode);
  if (!isProgramsFile || terminal.get() < 0)
    if (auto answer = readAnswerFrom(STDIN_FILENO)) return answer;
  return terminal.get() < 0 ? std::nullopt : readAnswerFrom(terminal.get());
}

std::optional<collect::Outcome> outcomeOfAnswer(std::string_view answer) {
  if (answer == "y" || answer == "yes") return collect::Outcome::Passed;
  if (answer == "n" || answer == "no") return collect::Outcome::Failed;
  if (answer == "s" || answer == "skip") return collect::Outcome::Skipped;
  return std::nullopt;
}

} // namespace

void askForOutcome(const collect::Run& run, collect::RunResult& result) {
  if (result.outcome == collect::Outcome::Skipped || result.wasKilled()) return;
  static std::mutex turn;
  const std::scoped_lock lock(turn);
  for (const std::string_view line : splitLines(result.output)) say(line);
  result.outcome = collect::Outcome::Skipped;
  result.reason = "--ask got no answer";
  say("Was the run of '" + run.name + "' right? Answer y, n, or s to skip it.");
  while (const std::optional<std::string> answer = readAnswer(run)) {
    if (const auto outcome = outcomeOfAnswer(trimmed(*answer))) {
      result.outcome = *outcome;
      result.reason = *outcome == collect::Outcome::Passed ? "" : "the user says so";
      return;
    }
    say("Answer y, n or s.");
  }
}

} // namespace tacit::cli
