#include "cli/progress_line.h"

#include "base/text.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include <fmt/core.h>
#include <unistd.h>

namespace tacit::cli {

bool canRedrawErrorStream() {
  const char* terminal = std::getenv("TERM");
  return ::isatty(STDERR_FILENO) != 0 &&
         (terminal == nullptr || std::string_view(terminal) != "dumb");
}

ProgressLine::ProgressLine(std::span<const collect::Run> runs)
    : enabled_(canRedrawErrorStream() && std::ranges::none_of(runs, &collect::Run::foreground)) {}

ProgressLine::~ProgressLine() {
  if (shown_) std::fputs(kEraseLine, stderr);
}

void ProgressLine::update(const collect::Progress& progress) {
  const auto now = std::chrono::steady_clock::now();
  if (!enabled_ || now - lastShown_ < std::chrono::milliseconds(100)) return;
  lastShown_ = now;
  shown_ = true;
  const std::string line =
      fmt::format("{}{} of {}{}, {} MB recorded, {} s", kEraseLine, withCommas(progress.finished),
                  counted(progress.total, "run"),
                  progress.failed == 0 ? "" : ", " + withCommas(progress.failed) + " failed",
                  withCommas(progress.words * sizeof(wire::Word) / 1'000'000),
                  std::chrono::duration_cast<std::chrono::seconds>(now - start_).count());
  std::fputs(line.c_str(), stderr);
}

} // namespace tacit::cli
