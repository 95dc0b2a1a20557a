// Threads that overlap, one of which ends inside a call and one of which blocks every signal.
// RUN: %contracts -O2 -pthread --show scale | FileCheck %s
// RUN: %contracts -O1 -pthread -fsanitize=thread --show scale | FileCheck %s
// CHECK: 80,000 calls
// CHECK: return == 3 * x + 2
#include <pthread.h>
#include <signal.h>
#include <stdio.h>

int scale(int x, const int* unreadable) { return 3 * x + 2; }

void* work(void* argument) {
  long* sum = argument;
  sigset_t all;
  sigfillset(&all);
  if (*sum == 1) pthread_sigmask(SIG_BLOCK, &all, NULL);
  const int leaves = *sum == 2;
  for (int i = 0; i < 20000; i++) *sum += scale(i % 997 - 400, i % 500 ? NULL : (int*)8192);
  if (leaves) pthread_exit(NULL);
  return NULL;
}

int main(void) {
  pthread_t threads[4];
  long sums[4] = {0, 1, 2, 3};
  for (int i = 0; i < 4; i++) pthread_create(&threads[i], NULL, work, &sums[i]);
  for (int i = 0; i < 4; i++) pthread_join(threads[i], NULL);
  printf("%ld\n", sums[0] + sums[1] + sums[2] + sums[3]);
}
