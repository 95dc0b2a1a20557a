// When `learn` saves the runs that have ended. What it has not saved, `kill -9` loses. But a save
// takes time, and after it every group starts afresh and is slow for a while.
#pragma once

#include <chrono>

namespace tacit::profile {

class SaveSchedule {
public:
  using Clock = std::chrono::steady_clock;

  explicit SaveSchedule(Clock::time_point start) : start_(start), lastSave_(start) {}

  /// Given that some runs are unsaved, and when the last of them ended.
  bool isDue(Clock::time_point now, Clock::time_point lastEnd) const {
    const bool areCheap = spent_ < saves_ * kCheapSave;
    if (spent_ < kAllowance + ((now - start_) / (areCheap ? kTimeToCheapSaves : kTimeToDearSaves)))
      return true;
    const Clock::duration pause = now - lastSave_;
    return pause >= kTimeToSave * lastCost_ && (pause >= kLongestPause || now - lastEnd >= kLull);
  }

  void noteSave(Clock::time_point start, Clock::time_point end) {
    lastCost_ = end - start;
    spent_ += lastCost_;
    ++saves_;
    lastSave_ = end;
  }

private:
  /// Each run is saved as it ends, for as long as saves have taken no more than this and a part of
  /// the time.
  static constexpr std::chrono::milliseconds kAllowance{50};
  static constexpr int kTimeToCheapSaves = 10;
  static constexpr int kTimeToDearSaves = 100;
  /// On average. A program that is saved so quickly has few groups to start afresh.
  static constexpr std::chrono::milliseconds kCheapSave{10};
  /// While no run ends for this long, the tests take the time and a fresh start costs little.
  static constexpr std::chrono::milliseconds kLull{150};
  static constexpr std::chrono::seconds kLongestPause{10};
  /// Even then, saving takes at most one part in this many.
  static constexpr int kTimeToSave = 30;

  Clock::time_point start_;
  Clock::time_point lastSave_;
  Clock::duration lastCost_{};
  Clock::duration spent_{};
  Clock::rep saves_ = 0;
};

} // namespace tacit::profile
