// Children by vfork and exec, and by a shell, add to the same run.
// RUN: %contracts -O2 --show scale | FileCheck %s
// CHECK: 150 calls
// CHECK: return == 3 * x + 2
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

int scale(int x) { return 3 * x + 2; }

void become(const char* program) {
  execl(program, program, "child", NULL);
  _exit(1);
}

int main(int argc, char** argv) {
  if (argc == 1) {
    if (vfork() == 0) become(argv[0]);
    wait(NULL);
    setenv("SELF", argv[0], 1);
    system("\"$SELF\" child");
  }
  long sum = 0;
  for (int i = 0; i < 50; i++) sum += scale(i * 37 % 101 - 50);
  printf("%ld\n", sum);
}
