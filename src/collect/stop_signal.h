#pragma once

#include "collect/descriptor.h"

#include <array>
#include <atomic>
#include <csignal>

namespace tacit::collect {

/// Tells the workers to stop, on request or on SIGINT, SIGTERM or SIGHUP. It handles those for as
/// long as it exists, unless they were being ignored. Only one may exist at a time.
class StopSignal {
public:
  StopSignal();
  ~StopSignal();
  StopSignal(const StopSignal&) = delete;
  StopSignal& operator=(const StopSignal&) = delete;

  void request();
  bool requested() const { return requested_; }
  /// Readable from the request on.
  int descriptor() const { return event_.get(); }
  /// Zero unless a signal made the request.
  int signal() const { return signal_; }
  /// Whether the terminal sent it, and so to our whole process group.
  bool fromTerminal() const { return fromTerminal_; }

private:
  static constexpr std::array kSignals = {SIGINT, SIGTERM, SIGHUP};
  static void handle(int signal, siginfo_t* info, void* context);

  Descriptor event_;
  std::atomic<bool> requested_ = false;
  std::atomic<int> signal_ = 0;
  std::atomic<bool> fromTerminal_ = false;
  std::array<struct sigaction, kSignals.size()> previous_{};
};

} // namespace tacit::collect
