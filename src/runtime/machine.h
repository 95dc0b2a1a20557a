// All that depends on the processor.
#pragma once

#include <cstdint>
#include <ucontext.h>

namespace tacit::runtime {

/// Where a load that may fault is, and where to go on if it does. Each is relative to its field.
struct FixUp {
  std::int32_t load;
  std::int32_t recovery;
};

#define TACIT_FIX_UP                                                                               \
  "\n.pushsection tacit_fix_ups, \"aR\"\n.balign 4\n.long 1b - ., %l[fault] - .\n.popsection"

#if defined(__x86_64__)
#define TACIT_LOAD_WORD "1: movq (%1), %0"
#define TACIT_LOAD_HALF "1: movl (%1), %k0"
#define TACIT_LOAD_BYTE "1: movzbl (%1), %k0"

inline auto& programCounter(ucontext_t& context) { return context.uc_mcontext.gregs[REG_RIP]; }

inline long enterKernel(long number, long a, long b, long c, long d, long e, long f) {
  register long r10 asm("r10") = d;
  register long r8 asm("r8") = e;
  register long r9 asm("r9") = f;
  asm volatile("syscall"
               : "+a"(number)
               : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
               : "rcx", "r11", "memory");
  return number;
}
#elif defined(__aarch64__)
#define TACIT_LOAD_WORD "1: ldr %0, [%1]"
#define TACIT_LOAD_HALF "1: ldr %w0, [%1]"
#define TACIT_LOAD_BYTE "1: ldrb %w0, [%1]"

inline auto& programCounter(ucontext_t& context) { return context.uc_mcontext.pc; }

inline long enterKernel(long number, long a, long b, long c, long d, long e, long f) {
  register long x8 asm("x8") = number;
  register long x0 asm("x0") = a;
  register long x1 asm("x1") = b;
  register long x2 asm("x2") = c;
  register long x3 asm("x3") = d;
  register long x4 asm("x4") = e;
  register long x5 asm("x5") = f;
  asm volatile("svc 0"
               : "+r"(x0)
               : "r"(x8), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5)
               : "memory");
  return x0;
}
#else
#error "The runtime supports x86-64 and AArch64."
#endif

/// Returns a negated error number on failure. Unlike libc's wrappers it leaves `errno` alone, is
/// no cancellation point, and cannot be replaced by the program or a sanitizer.
template <class A = long, class B = long, class C = long, class D = long, class E = long,
          class F = long>
long systemCall(long number, A a = 0, B b = 0, C c = 0, D d = 0, E e = 0, F f = 0) {
  return enterKernel(number, (long)a, (long)b, (long)c, (long)d, (long)e, (long)f);
}

/// These return false on a fault. Call them only while a `FaultWindow` is open.
[[gnu::always_inline]] inline bool tryLoadWord(std::uintptr_t address, std::uint64_t& value) {
  asm volatile goto(TACIT_LOAD_WORD TACIT_FIX_UP : "=r"(value) : "r"(address) : : fault);
  return true;
fault:
  return false;
}

[[gnu::always_inline]] inline bool tryLoadHalfWord(std::uintptr_t address, std::uint64_t& value) {
  asm volatile goto(TACIT_LOAD_HALF TACIT_FIX_UP : "=r"(value) : "r"(address) : : fault);
  return true;
fault:
  return false;
}

[[gnu::always_inline]] inline bool tryLoadByte(std::uintptr_t address, std::uint64_t& value) {
  asm volatile goto(TACIT_LOAD_BYTE TACIT_FIX_UP : "=r"(value) : "r"(address) : : fault);
  return true;
fault:
  return false;
}

} // namespace tacit::runtime
