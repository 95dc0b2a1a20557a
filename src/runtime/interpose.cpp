// Sends the program's calls about signals to the runtime. `TACIT_LINKAGE` differs with what the
// object is linked into: see CMakeLists.txt.
#include "runtime/signals.h"

#include <cerrno>

// The names are given as symbols, since libc's declarations fix their visibility.
namespace tacit::runtime {

TACIT_LINKAGE int setAction(int, const struct sigaction*, struct sigaction*) asm("sigaction");
TACIT_LINKAGE sighandler_t setHandler(int, sighandler_t) asm("signal");
TACIT_LINKAGE sighandler_t setHandlerOnce(int, sighandler_t) asm("__sysv_signal");
TACIT_LINKAGE int setThreadMask(int, const sigset_t*, sigset_t*) asm("pthread_sigmask");
TACIT_LINKAGE int setProcessMask(int, const sigset_t*, sigset_t*) asm("sigprocmask");

int setAction(int number, const struct sigaction* action, struct sigaction* old) {
  return __tacit_sigaction(number, action, old);
}

sighandler_t setHandler(int number, sighandler_t handler) {
  return __tacit_signal(number, handler);
}

sighandler_t setHandlerOnce(int number, sighandler_t handler) {
  return __tacit_sysv_signal(number, handler);
}

int setThreadMask(int how, const sigset_t* signals, sigset_t* old) {
  return __tacit_pthread_sigmask(how, signals, old);
}

int setProcessMask(int how, const sigset_t* signals, sigset_t* old) {
  const int error = __tacit_pthread_sigmask(how, signals, old);
  if (error == 0) return 0;
  errno = error;
  return -1;
}

} // namespace tacit::runtime
