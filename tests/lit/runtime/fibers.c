// Calls that are suspended on other stacks keep their own rows.
// RUN: %contracts -O0 --show yielding | FileCheck %s
// RUN: %contracts -O2 --show yielding | FileCheck %s
// CHECK: return == 5 * x + 1
#include <stdio.h>
#include <ucontext.h>

static ucontext_t scheduler, fibers[3];
static long sum;

int yielding(int x, int self) {
  swapcontext(&fibers[self], &scheduler);
  return 5 * x + 1;
}

void fiber(int self) {
  for (int i = 0; i < 200; i++) sum += yielding(i * 37 % 101 + 1000 * self, self);
}

void resume(int self) { swapcontext(&scheduler, &fibers[self]); }

int main(void) {
  char stacks[3][65536];
  for (int self = 0; self < 3; self++) {
    getcontext(&fibers[self]);
    fibers[self].uc_stack = (stack_t){.ss_sp = stacks[self], .ss_size = sizeof stacks[self]};
    fibers[self].uc_link = &scheduler;
    makecontext(&fibers[self], (void (*)(void))fiber, 1, self);
  }
  for (int turn = 0; turn < 3 * 201; turn++) resume(turn % 3);
  printf("%ld\n", sum);
}
