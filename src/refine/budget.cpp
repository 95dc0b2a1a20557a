#include "refine/budget.h"

#include <algorithm>

#include <fmt/core.h>
#include <sys/resource.h>

namespace tacit::refine {
namespace {

std::uint64_t peakMegabytes() {
  rusage usage{};
  ::getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss / 1024;
}

} // namespace

Budget::Budget(double seconds, unsigned megabytes, std::function<bool()> isInterrupted)
    : seconds_(seconds), megabytes_(megabytes), isInterrupted_(std::move(isInterrupted)) {}

double Budget::secondsUsed() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

unsigned Budget::millisecondsForOneStep() const {
  constexpr double kLongest = 3600;
  return static_cast<unsigned>(1000 * std::clamp(secondsLeft() / 4, 0.05, kLongest));
}

bool Budget::isSpent() const {
  if (!reason_.empty()) return true;
  if (isInterrupted_())
    reason_ = "it was interrupted";
  else if (secondsLeft() <= 0)
    reason_ = fmt::format("the time limit of {:g} s was reached", seconds_);
  else if (peakMegabytes() > megabytes_)
    reason_ = fmt::format("the memory limit of {} MB was reached", megabytes_);
  return !reason_.empty();
}

} // namespace tacit::refine
