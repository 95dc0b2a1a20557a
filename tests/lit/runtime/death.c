// The program dies as it would have, and the calls before its death are kept.
// RUN: %contracts -O2 --run fault --learn --outcome pass --show scale | FileCheck %s
// RUN: %contracts -O2 --run kill --learn --outcome pass --show scale | FileCheck %s
// RUN: %contracts -O0 --run overflow --learn --outcome pass --show scale | FileCheck %s
// CHECK: 100 calls
// CHECK: return == 3 * x + 2
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>

int scale(int x) { return 3 * x + 2; }

int descend(volatile char* above) {
  volatile char room[4000] = {above[0]};
  return room[0] == 0 ? descend(room) + 1 : 0;
}

int main(int argc, char** argv) {
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  long sum = 0;
  for (int i = 0; i < 100; i++) sum += scale(i * 37 % 101 - 50);
  printf("%ld\n", sum);
  fflush(stdout);
  if (argv[1][0] == 'f') *(volatile int*)8192 = 1;
  if (argv[1][0] == 'k') raise(SIGKILL);
  return descend("");
}
