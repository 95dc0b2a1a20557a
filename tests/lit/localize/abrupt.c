// A crash, a hang and a sanitizer's abort are failures, and keep their last steps in either build.
// DEFINE: %{flags} =
// DEFINE: %{run} = rm -rf %t.profile && tacit-cc %{flags} %s -o %t.exe -pthread && \
// DEFINE:   tacit learn %profile --record all -- %t.exe 0 && \
// DEFINE:   not tacit learn %profile --record all
// DEFINE: %{steps} = tacit localize %profile | FileCheck %s --check-prefix
//
// RUN: %{run} -- %t.exe 1 && %{steps}=CRASH
// RUN: %{run} -- %t.exe 4 && %{steps}=JOINED
// REDEFINE: %{flags} = -O2 --tacit-paths
// RUN: %{run} -- %t.exe 1 && %{steps}=CRASH
// RUN: %{run} -- sh -c 'ulimit -t 1; exec %t.exe 2' && %{steps}=HANG
// REDEFINE: %{flags} = --tacit-paths -fsanitize=address
// RUN: %{run} -- %t.exe 3 && %{steps}=ABORT
#include <pthread.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define IS_CALM(mode) !(*(mode) == '4')

volatile int spinning = 1;
int* volatile nowhere;

void* work(void* argument) {
  int mode = atoi(argument);
  // CRASH: Last steps of {{.*}} (killed by SIGSEGV)
  // CRASH: abrupt.c:[[#@LINE+2]] in work  `!(mode != 1)` is true
  // CRASH-NOT: in work
  if (!(mode != 1)) *nowhere = 1;
  if (mode == 2)
    // HANG: Last steps of
    // HANG-COUNT-6: abrupt.c:[[#@LINE+1]] in work  `spinning` is true
    while (spinning) {}
  char* block = malloc(4);
  // ABORT: Last steps of {{.*}} (exit status 1)
  // ABORT: abrupt.c:[[#@LINE+1]] in work  `mode == 3` is true
  if (mode == 3) block[mode + 1] = 0;
  free(block);
  return NULL;
}

int main(int argc, char** argv) {
  // The steps of a child and of another thread must not get among those of the worker.
  if (argc > 1 && fork() == 0) exit(0);
  wait(NULL);
  pthread_t worker;
  pthread_create(&worker, NULL, work, argv[1]);
  pthread_join(worker, NULL);
  // JOINED: Last steps of
  // JOINED: abrupt.c:[[#@LINE+1]] in main  a test within `!IS_CALM(argv[1])` is true
  if (!IS_CALM(argv[1])) abort();
}
