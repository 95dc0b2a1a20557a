// Recovers from faults in the runtime's own loads, and hides that from the program.
#pragma once

#include <csignal>
#include <cstdint>

namespace tacit::runtime {

/// Takes over SIGSEGV and SIGBUS.
void watchSignals();

/// Also keeps the program from blocking them, because compiled-in checks open no `FaultWindow`.
void keepFaultsDeliverable();

/// True only if the thread is known to block neither. The kernel kills a thread that faults while
/// it blocks the signal.
extern constinit thread_local bool faultsUnblocked;

/// While one exists, the loads of machine.h are safe.
class FaultWindow {
public:
  FaultWindow() : blocked_(faultsUnblocked ? 0 : unblock()) {}
  ~FaultWindow() {
    if (blocked_ != 0) [[unlikely]]
      block(blocked_);
  }
  FaultWindow(const FaultWindow&) = delete;
  FaultWindow& operator=(const FaultWindow&) = delete;

private:
  [[gnu::cold]] static std::uint64_t unblock();
  [[gnu::cold]] static void block(std::uint64_t signals);

  std::uint64_t blocked_;
};

} // namespace tacit::runtime

// What the program gets when it calls the libc functions of these names.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
#pragma GCC visibility push(default)
extern "C" {
int __tacit_sigaction(int number, const struct sigaction* action, struct sigaction* old);
sighandler_t __tacit_signal(int number, sighandler_t handler);
sighandler_t __tacit_sysv_signal(int number, sighandler_t handler);
int __tacit_pthread_sigmask(int how, const sigset_t* signals, sigset_t* old);
}
#pragma GCC visibility pop
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
