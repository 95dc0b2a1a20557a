// The kernel always has our handler for SIGSEGV and SIGBUS, with the program's flags and mask; the
// program's own disposition is kept here. Its handlers for other signals run through a relay, only
// so that we know when the signal mask may have changed.
#include "runtime/signals.h"

#include "runtime/enforcing.h"
#include "runtime/fork.h"
#include "runtime/machine.h"
#include "runtime/process.h"
#include "runtime/readers.h"

#include <span>
#include <sys/syscall.h>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {
int __sigaction(int, const struct sigaction*, struct sigaction*);
// A sanitizer's, which must still see the calls that we take from it.
[[gnu::weak, gnu::visibility("default")]] int __interceptor_sigaction(int, const struct sigaction*,
                                                                      struct sigaction*);
[[gnu::weak, gnu::visibility("default")]] sighandler_t __interceptor_signal(int, sighandler_t);
[[gnu::weak, gnu::visibility("default")]] int __interceptor_pthread_sigmask(int, const sigset_t*,
                                                                            sigset_t*);
// The linker's.
[[gnu::visibility("hidden")]] extern const tacit::runtime::FixUp __start_tacit_fix_ups;
[[gnu::visibility("hidden")]] extern const tacit::runtime::FixUp __stop_tacit_fix_ups;
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace tacit::runtime {

constinit thread_local bool faultsUnblocked = false;

namespace {

using Handler = void (*)(int, siginfo_t*, void*);

constexpr std::uint64_t bitOf(int number) { return std::uint64_t{1} << (number - 1); }
constexpr std::uint64_t kFaults = bitOf(SIGSEGV) | bitOf(SIGBUS);
/// The flags in which our disposition may differ from the program's.
constexpr unsigned kOwnFlags = SA_SIGINFO | SA_RESETHAND;

struct Disposition {
  std::atomic<sighandler_t> handler;
  std::atomic<unsigned> ownFlags;
};

constinit std::array<Disposition, NSIG> dispositions{};

/// Faults that the program blocks and we have unblocked, and those sent to it in the meantime.
constinit thread_local std::uint64_t lifted = 0;
constinit thread_local std::uint64_t deferred = 0;

bool isFault(int number) { return number == SIGSEGV || number == SIGBUS; }
bool isFunction(sighandler_t handler) {
  return handler != SIG_DFL && handler != SIG_IGN && handler != SIG_ERR;
}

template <class To, class From>
To castHandler(From handler) {
  // The compiler accepts a cast between function types only by way of this one.
  return reinterpret_cast<To>(reinterpret_cast<void (*)()>(handler));
}

/// A handler of one parameter ignores the other two, as when the kernel calls it.
void callHandler(sighandler_t handler, int number, siginfo_t* info, void* context) {
  faultsUnblocked = false;
  castHandler<Handler>(handler)(number, info, context);
  faultsUnblocked = false;
}

void relay(int number, siginfo_t* info, void* context) {
  callHandler(dispositions[number].handler, number, info, context);
}

bool recover(ucontext_t& context) {
  const auto target = [](const std::int32_t& field) {
    return reinterpret_cast<std::intptr_t>(&field) + field;
  };
  for (const FixUp& fixUp : std::span(&__start_tacit_fix_ups, &__stop_tacit_fix_ups)) {
    if (target(fixUp.load) != static_cast<std::intptr_t>(programCounter(context))) continue;
    programCounter(context) = target(fixUp.recovery);
    return true;
  }
  return false;
}

/// The signal arrives again as the handler returns, so a core dump shows the program's own state.
void dieBy(int number, siginfo_t* info) {
  static constexpr struct sigaction kDefault{};
  const std::uint64_t signal = bitOf(number);
  systemCall(SYS_rt_sigprocmask, SIG_BLOCK, &signal, 0, sizeof signal);
  __sigaction(number, &kDefault, nullptr);
  systemCall(SYS_rt_tgsigqueueinfo, systemCall(SYS_getpid), systemCall(SYS_gettid), number, info);
}

void onFault(int number, siginfo_t* info, void* context) {
  const bool sent = info->si_code <= 0;
  auto& registers = *static_cast<ucontext_t*>(context);
  if (!sent && (recover(registers) || recoverReader(registers) ||
                (process.enforces && recoverProbe(registers, info->si_addr))))
    return;
  if (sent && (lifted & bitOf(number)) != 0) {
    deferred |= bitOf(number);
    return;
  }
  Disposition& disposition = dispositions[number];
  const sighandler_t handler = disposition.handler;
  if (isFunction(handler)) {
    if ((disposition.ownFlags & SA_RESETHAND) != 0) disposition.handler = SIG_DFL;
    callHandler(handler, number, info, context);
  } else if (handler == SIG_DFL || !sent) {
    dieBy(number, info);
  }
}

int nextSigaction(int number, const struct sigaction* action, struct sigaction* old) {
  return __interceptor_sigaction != nullptr ? __interceptor_sigaction(number, action, old)
                                            : __sigaction(number, action, old);
}

sighandler_t nextSignal(int number, sighandler_t handler) {
  // `ssignal` is libc's other name for `signal`, which alone knows what `siginterrupt` asked for.
  return __interceptor_signal != nullptr ? __interceptor_signal(number, handler)
                                         : ssignal(number, handler);
}

bool watchesSignals() { return process.arena != nullptr || process.enforces; }

bool isWatched(int number) {
  return watchesSignals() && number > 0 && number < NSIG && systemCall(SYS_getpid) == process.id;
}

/// Puts what the program would see in place of what the kernel reported.
void disguise(struct sigaction& action, sighandler_t handler, unsigned ownFlags) {
  if (action.sa_sigaction == onFault)
    action.sa_flags = static_cast<int>((action.sa_flags & ~kOwnFlags) | ownFlags);
  if (action.sa_sigaction == onFault || action.sa_sigaction == relay) action.sa_handler = handler;
}

int install(int number, const struct sigaction& action, struct sigaction* old) {
  struct sigaction ours;
  __builtin_memcpy_inline(&ours, &action, sizeof ours);
  if (process.enforces) ours.sa_mask.__val[0] &= ~kFaults;
  Disposition& disposition = dispositions[number];
  if (isFault(number)) {
    disposition.handler = action.sa_handler;
    disposition.ownFlags = action.sa_flags & kOwnFlags;
    ours.sa_sigaction = onFault;
    ours.sa_flags = static_cast<int>((action.sa_flags & ~kOwnFlags) | SA_SIGINFO);
    return __sigaction(number, &ours, old);
  }
  if (isFunction(action.sa_handler)) {
    disposition.handler = action.sa_handler;
    ours.sa_sigaction = relay;
  }
  return nextSigaction(number, &ours, old);
}

int changeAction(int number, const struct sigaction* action, struct sigaction* old) {
  if (!watchesSignals() || number <= 0 || number >= NSIG) return nextSigaction(number, action, old);
  const sighandler_t handler = dispositions[number].handler;
  const unsigned ownFlags = dispositions[number].ownFlags;
  int result = 0;
  if (action != nullptr && isWatched(number))
    result = install(number, *action, old);
  else
    result = (isFault(number) ? __sigaction : nextSigaction)(number, action, old);
  if (result == 0 && old != nullptr) disguise(*old, handler, ownFlags);
  return result;
}

sighandler_t changeHandler(int number, sighandler_t handler, unsigned flags) {
  struct sigaction action;
  __builtin_memset_inline(&action, 0, sizeof action);
  action.sa_handler = handler;
  action.sa_flags = static_cast<int>(flags);
  if ((flags & SA_NODEFER) == 0) sigaddset(&action.sa_mask, number);
  struct sigaction old;
  return changeAction(number, &action, &old) == 0 ? old.sa_handler : SIG_ERR;
}

} // namespace

void watchSignals() {
  for (const int number : {SIGSEGV, SIGBUS}) {
    struct sigaction current;
    if (__sigaction(number, nullptr, &current) == 0 && current.sa_sigaction != onFault)
      install(number, current, nullptr);
  }
}

void keepFaultsDeliverable() {
  process.id = systemCall(SYS_getpid);
  watchSignals();
  watchProcessId();
  systemCall(SYS_rt_sigprocmask, SIG_UNBLOCK, &kFaults, 0, sizeof kFaults);
}

std::uint64_t FaultWindow::unblock() {
  std::uint64_t mask = 0;
  systemCall(SYS_rt_sigprocmask, SIG_BLOCK, 0, &mask, sizeof mask);
  const std::uint64_t blocked = mask & kFaults;
  if (blocked == 0) {
    faultsUnblocked = lifted == 0;
    return 0;
  }
  lifted |= blocked;
  systemCall(SYS_rt_sigprocmask, SIG_UNBLOCK, &blocked, 0, sizeof blocked);
  return blocked;
}

void FaultWindow::block(std::uint64_t signals) {
  systemCall(SYS_rt_sigprocmask, SIG_BLOCK, &signals, 0, sizeof signals);
  lifted &= ~signals;
  for (const int number : {SIGSEGV, SIGBUS})
    if ((deferred & signals & bitOf(number)) != 0)
      systemCall(SYS_tgkill, systemCall(SYS_getpid), systemCall(SYS_gettid), number);
  deferred &= ~signals;
}

} // namespace tacit::runtime

using namespace tacit::runtime;

int __tacit_sigaction(int number, const struct sigaction* action, struct sigaction* old) {
  return changeAction(number, action, old);
}

sighandler_t __tacit_signal(int number, sighandler_t handler) {
  if (handler == SIG_ERR || !isWatched(number)) return nextSignal(number, handler);
  if (isFault(number)) return changeHandler(number, handler, SA_RESTART);
  const auto relayed = castHandler<sighandler_t>(relay);
  const sighandler_t before = dispositions[number].handler;
  if (isFunction(handler)) dispositions[number].handler = handler;
  const sighandler_t old = nextSignal(number, isFunction(handler) ? relayed : handler);
  return old == relayed ? before : old;
}

sighandler_t __tacit_sysv_signal(int number, sighandler_t handler) {
  if (handler == SIG_ERR) return nextSignal(number, handler);
  return changeHandler(number, handler, SA_RESETHAND | SA_NODEFER);
}

int __tacit_pthread_sigmask(int how, const sigset_t* signals, sigset_t* old) {
  if (signals != nullptr) faultsUnblocked = false;
  sigset_t withoutFaults;
  if (signals != nullptr && how != SIG_UNBLOCK && process.enforces) {
    __builtin_memcpy_inline(&withoutFaults, signals, sizeof withoutFaults);
    withoutFaults.__val[0] &= ~kFaults;
    signals = &withoutFaults;
  }
  if (__interceptor_pthread_sigmask != nullptr)
    return __interceptor_pthread_sigmask(how, signals, old);
  // libc keeps two signals for its threads, and lets no program block them.
  constexpr std::uint64_t kReserved = bitOf(__SIGRTMIN) | bitOf(__SIGRTMIN + 1);
  const std::uint64_t allowed = signals == nullptr ? 0 : signals->__val[0] & ~kReserved;
  return static_cast<int>(-systemCall(
      SYS_rt_sigprocmask, how, signals == nullptr ? nullptr : &allowed, old, sizeof allowed));
}
