#include "profile/save_schedule.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace tacit::profile {
namespace {

using namespace std::chrono_literals;
using Duration = SaveSchedule::Clock::duration;

struct Exposure {
  /// The longest that a finished run went unsaved.
  Duration longestWait{};
  double shareOfSaving = 0;
};

Exposure simulate(int runs, Duration eachRun, Duration eachSave) {
  const SaveSchedule::Clock::time_point start;
  SaveSchedule schedule(start);
  Exposure exposure;
  Duration saving{};
  int unsaved = 0;
  auto now = start;
  for (int run = 0; run < runs; ++run) {
    now += eachRun;
    exposure.longestWait = std::max(exposure.longestWait, eachRun * unsaved++);
    if (!schedule.isDue(now, now)) continue;
    schedule.noteSave(now, now + eachSave);
    now += eachSave;
    saving += eachSave;
    unsaved = 0;
  }
  exposure.shareOfSaving = std::chrono::duration<double>(saving) / (now - start);
  return exposure;
}

TEST(SaveSchedule, SavesEveryRunWhereThatIsCheap) {
  EXPECT_EQ(simulate(10, 1ms, 3ms).longestWait, 0s);
  EXPECT_EQ(simulate(10000, 50ms, 3ms).longestWait, 0s);
  EXPECT_EQ(simulate(10000, 20s, 150ms).longestWait, 0s);
}

TEST(SaveSchedule, BoundsBothTheLossAndTheCost) {
  for (const Duration eachRun : {7ms, 100ms}) {
    for (const Duration eachSave : {1ms, 9ms, 11ms, 200ms, 2000ms}) {
      const Exposure exposure = simulate(static_cast<int>(1000s / eachRun), eachRun, eachSave);
      EXPECT_LE(exposure.longestWait, std::max<Duration>(10s, 30 * eachSave));
      EXPECT_LT(exposure.shareOfSaving, eachSave < 10ms ? 0.101 : 0.035);
    }
  }
}

} // namespace
} // namespace tacit::profile
