#include "refine/budget.h"

#include <algorithm>
#include <fstream>

#include <fmt/core.h>
#include <unistd.h>

namespace tacit::refine {
namespace {

/// `getrusage` would also count the process that started this one.
std::uint64_t residentMegabytes() {
  std::uint64_t mapped = 0;
  std::uint64_t resident = 0;
  std::ifstream("/proc/self/statm") >> mapped >> resident;
  return (resident * ::sysconf(_SC_PAGESIZE)) >> 20U;
}

/// Looks at most every few milliseconds, since each look opens a file.
bool exceedsMemory(unsigned megabytes) {
  using Clock = std::chrono::steady_clock;
  static Clock::time_point nextLook;
  if (Clock::now() < nextLook) return false;
  nextLook = Clock::now() + std::chrono::milliseconds(20);
  return residentMegabytes() > megabytes;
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
  else if (exceedsMemory(megabytes_))
    reason_ = fmt::format("the memory limit of {} MB was reached", megabytes_);
  return !reason_.empty();
}

} // namespace tacit::refine
