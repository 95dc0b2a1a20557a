// A call that is jumped out of has no result, and so says nothing about results.
// RUN: %contracts -O0 --show checked | FileCheck %s
// RUN: %contracts -O2 --show checked | FileCheck %s
// CHECK: return == 4 * x + 1
#include <setjmp.h>
#include <stdio.h>

static jmp_buf back;

int checked(int x) {
  if (x % 3 == 0) longjmp(back, 1);
  return 4 * x + 1;
}

int nested(int x, int depth) { return depth == 0 ? checked(x) : nested(x, depth - 1); }

int attempt(int x) {
  if (setjmp(back)) return 0;
  return nested(x, x & 7);
}

int main(void) {
  long sum = 0;
  for (int i = 0; i < 3000; i++) sum += attempt(i * 37 % 1009 - 500);
  printf("%ld\n", sum);
}
