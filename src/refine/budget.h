// The time and memory that a refinement may use.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <string>

namespace tacit::refine {

class Budget {
public:
  /// `isInterrupted` says whether the user has asked to stop.
  Budget(double seconds, unsigned megabytes, std::function<bool()> isInterrupted);

  /// Once true, it stays so.
  bool isSpent() const;
  /// "the time limit of 60 s was reached". Empty until then.
  const std::string& reason() const { return reason_; }

  double seconds() const { return seconds_; }
  double secondsUsed() const;
  double secondsLeft() const { return seconds_ - secondsUsed(); }
  /// What one question may take, so that a hard one leaves time for the others.
  unsigned millisecondsForOneStep() const;
  unsigned megabytes() const { return megabytes_; }

private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  double seconds_;
  unsigned megabytes_;
  std::function<bool()> isInterrupted_;
  mutable std::string reason_;
};

} // namespace tacit::refine
