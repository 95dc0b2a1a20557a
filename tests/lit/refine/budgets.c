// A refinement that is stopped says so, and keeps what the profile had.
// RUN: rm -rf %t.profile %t.scratch && mkdir %t.scratch
// RUN: tacit-cc -O0 %s -o %t && tacit learn %profile -- %t
// DEFINE: %{refine} = tacit refine %profile %t --entry twice --tests %t.tests.c
// RUN: %{refine} --time-limit 0.000001 2>&1 | FileCheck %s --check-prefix=TIME
// TIME: likely {{.*}} return == 2 * n
// TIME: the time limit of 1e-06 s was reached; what was learned is kept
// RUN: %{refine} --memory-limit 1 2>&1 | FileCheck %s --check-prefix=MEMORY
// MEMORY: the memory limit of 1 MB was reached
// RUN: env TMPDIR=%t.scratch %{refine} --time-limit 600 --timeout 600 > %t.stopped 2>&1 & \
// RUN:   timeout 300 sh -c 'until test -e %t.scratch/*/runs/waiting; do sleep 0.05; done'; \
// RUN:   kill -TERM $! && { wait $! || echo "status $?" >> %t.stopped; }
// RUN: FileCheck %s --check-prefix=SIGNAL < %t.stopped
// SIGNAL: it was interrupted; what was learned is kept
// SIGNAL: status 143
// RUN: tacit show %profile twice | FileCheck %s --check-prefix=KEPT
// KEPT: 2 * n
#include <stdio.h>
#include <unistd.h>

int twice(int n) {
  if (n == 12345 && fopen("waiting", "w") != NULL) pause();
  return 2 * n;
}

int main(void) {
  for (int n = 0; n < 40; n++) twice(n);
}
