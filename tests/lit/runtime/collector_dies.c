// The program fills its ring after tacit is killed, and still runs to its end.
// RUN: tacit-cc -O2 %s -o %t.exe
// RUN: { tacit learn %profile -- %t.exe || true; } | timeout 120 cat | FileCheck %s
// CHECK: sum 2999998500000
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

long scale(long x) { return 6 * x + 1; }

int main(void) {
  long sum = 500000;
  for (long i = 0; i < 1000000; i++) {
    if (i == 1000) kill(getppid(), SIGKILL);
    sum += scale(i);
  }
  printf("sum %ld\n", sum);
}
