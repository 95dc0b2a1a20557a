// Induction proves a line for any number of iterations, and a bound alone proves nothing.
// RUN: rm -rf %t.profile && tacit-cc %s -o %t && tacit learn %profile -- %t
// DEFINE: %{refine} = tacit refine %profile %t --time-limit 600 --loop-bound 4
// RUN: %{refine} --entry clear | FileCheck %s --check-prefix=CLEAR
// RUN: %{refine} --entry late | FileCheck %s --check-prefix=LATE
// RUN: %{refine} --entry twice --assume 'n >= 0 && n < 1000000' | FileCheck %s --check-prefix=TWICE
#include <stdlib.h>

// CLEAR: proved ensures forall(k, 0, n, cells[k] == 0)
// CLEAR: proved invariant forall(k, 0, i, cells[k] == 0)
void clear(int* cells, int n) {
  for (int i = 0; i < n; i++) cells[i] = 0;
}

// LATE-NOT: proved ensures return == 0
// LATE: {{likely|refuted}} ensures return == 0
// LATE-NOT: proved ensures return == 0
int late(int n) {
  int seen = 0;
  for (int i = 0; i < n; i++)
    if (i == 2000000000) seen = 1;
  return seen;
}

// TWICE: proved ensures return == 2 * n
// TWICE: assuming n >= 0 && n < 1000000 on entry to twice
int twice(int n) {
  int sum = 0;
  for (int i = 0; i < n; i++) sum += 2;
  return sum;
}

int main(void) {
  for (int round = 0; round < 200; round++) {
    int cells[16];
    for (int i = 0; i < 16; i++) cells[i] = 1 + rand() % 99;
    clear(cells, rand() % 16);
    late(rand() % 40);
    twice(rand() % 40);
  }
}
