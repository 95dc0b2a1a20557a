#include "collect/stop_signal.h"

#include <cerrno>
#include <sys/eventfd.h>

namespace tacit::collect {
namespace {

/// A signal handler has no other way to find it.
std::atomic<StopSignal*> listening = nullptr;

} // namespace

StopSignal::StopSignal()
    : event_(checkedDescriptor(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), "listen for Ctrl-C")) {
  listening = this;
  struct sigaction action{};
  action.sa_sigaction = handle;
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  for (std::size_t i = 0; i < kSignals.size(); ++i) {
    sigaction(kSignals[i], nullptr, &previous_[i]);
    if (previous_[i].sa_handler != SIG_IGN) sigaction(kSignals[i], &action, nullptr);
  }
}

StopSignal::~StopSignal() {
  for (std::size_t i = 0; i < kSignals.size(); ++i) sigaction(kSignals[i], &previous_[i], nullptr);
  listening = nullptr;
}

void StopSignal::request() {
  requested_ = true;
  eventfd_write(event_.get(), 1);
}

void StopSignal::handle(int signal, siginfo_t* info, void* /*context*/) {
  StopSignal* self = listening;
  if (self == nullptr) return;
  const int savedErrno = errno;
  self->fromTerminal_ = info->si_code == SI_KERNEL;
  self->signal_ = signal;
  self->request();
  errno = savedErrno;
}

} // namespace tacit::collect
