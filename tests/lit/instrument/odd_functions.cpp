// What cannot have probes runs as it is and is listed. The code round it is still learned.
// RUN: %contracts -O0 | FileCheck %s
// RUN: %contracts -O2 | FileCheck %s
#include <coroutine>
#include <cstdio>
#include <stdexcept>

struct Generator {
  struct promise_type {
    int current;
    Generator get_return_object() { return {Handle::from_promise(*this)}; }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(int value) { return current = value, std::suspend_always{}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  using Handle = std::coroutine_handle<promise_type>;
  Handle handle;
};

// CHECK-LABEL: scale(
// CHECK: return == 7 * x - 1
int scale(int x) { return 7 * x - 1; }

Generator scaled(int count) {
  for (int i = 0; i < count; i++) co_yield scale(i * 37 % 101 - 50);
}

__attribute__((naked)) int bare() { asm("movl $5, %eax; ret"); }

// CHECK-LABEL: pure(
// CHECK: return == x + 11
__attribute__((const)) int pure(int x) { return x + 11; }

__attribute__((noinline)) int labelled(int x) {
  asm volatile("only_once: nop");
  return x;
}

// CHECK-LABEL: refuse(
// CHECK: unfinished
// CHECK: return == x
int refuse(int x) {
  if (x % 3 == 0) throw std::invalid_argument("three");
  return x;
}

// CHECK-LABEL: attempt(
// CHECK: return == 2 * $refuse
// CHECK: loop 1 of attempt{{ +}}81 iterations
int attempt(int x) {
  for (int tries = 0; tries < 2; tries++) {
    try {
      return 2 * refuse(x + tries);
    } catch (const std::invalid_argument&) {
    }
  }
  return 0;
}

// CHECK-LABEL: recover(
// CHECK: 2 of 2 paths
int recover(int x) {
  try {
    refuse(x);
  } catch (...) {
    return -1;
  }
  return 1;
}

__attribute__((noinline)) const void* caller() {
  asm volatile(""); // Or the optimiser may merge two calls.
  return __builtin_return_address(0);
}

// CHECK-DAG: scaled: it is a coroutine
// CHECK-DAG: bare: it is a naked function
// CHECK-DAG: labelled: its inline assembly
int main() {
  const Generator numbers = scaled(60);
  long sum = 0;
  for (numbers.handle.resume(); !numbers.handle.done(); numbers.handle.resume()) {
    const int x = numbers.handle.promise().current;
    sum += pure(x) + pure(x) + attempt(x) + recover(x);
  }
  numbers.handle.destroy();
  std::printf("%ld %d %d\n", sum + bare(), labelled(2), caller() != caller());
}
