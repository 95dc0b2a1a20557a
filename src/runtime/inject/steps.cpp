// Follows the program from site to site.
#include "runtime/inject/overlay.h"

#include <cerrno>
#include <csignal>
#include <sys/prctl.h>

namespace tacit::runtime::inject {
namespace {

constinit thread_local Frame* innermost = nullptr;

[[gnu::cold]] void inject(Frame& frame, std::uint64_t step) {
  const int savedErrno = errno;
  if ((control->mode == Mode::Repeat || takeAim(frame)) && strike(frame)) control->struckAt = step;
  // A limit of zero does not keep the kernel from piping a core to a crash reporter.
  prctl(PR_SET_DUMPABLE, 0);
  errno = savedErrno;
}

} // namespace
} // namespace tacit::runtime::inject

using namespace tacit::runtime::inject;

void __tacit_fault_enter(Frame* frame, const Unit* unit) {
  // Until the first step, a signal handler must not take the frame for a live one.
  *frame = {.caller = innermost, .unit = unit, .site = 0, .seal = 0};
}

void __tacit_fault_step(Frame* frame, std::uint32_t site) {
  frame->site = site;
  frame->seal = ~reinterpret_cast<std::uintptr_t>(frame);
  innermost = frame;
  // Threads may lose a step between them, which only makes the limit more lenient.
  const std::uint64_t step = control->steps.load(std::memory_order_relaxed) + 1;
  control->steps.store(step, std::memory_order_relaxed);
  const std::uint64_t number = frame->unit->firstSite + site;
  if (control->mode == Mode::Census)
    countsOf(*control)[number].fetch_add(1, std::memory_order_relaxed);
  else if (step > control->stepLimit)
    raise(SIGKILL);
  else if (number == control->site && ++control->executions == control->execution)
    inject(*frame, step);
}

void __tacit_fault_leave(Frame* frame) {
  frame->seal = 0;
  innermost = frame->caller;
}
