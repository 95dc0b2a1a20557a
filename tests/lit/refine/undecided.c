// What the executor cannot follow is never proved, and says why.
// RUN: rm -rf %t.profile && tacit-cc -O1 %s -o %t && tacit learn %profile -- %t
// DEFINE: %{refine} = tacit refine %profile %t --time-limit 600
// RUN: %{refine} --entry assembly | FileCheck %s --check-prefix=ASSEMBLY
// RUN: %{refine} --entry library | FileCheck %s --check-prefix=LIBRARY
// RUN: %{refine} --entry address | FileCheck %s --check-prefix=ADDRESS
// RUN: %{refine} --entry caller | FileCheck %s --check-prefix=CALLER
#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>

// ASSEMBLY: likely ensures return == (x & 7)
// ASSEMBLY-NEXT: a path has inline assembly ({{.*}}undecided.c:[[@LINE+2]])
int assembly(int x) {
  __asm__ volatile("" ::: "memory");
  return x & 7;
}

// A line whose guard excludes that path can still be proved.
// LIBRARY-DAG: proved ensures when x != 5: return == (x & 7)
// LIBRARY-DAG: likely ensures when x == 5: return == 1
// LIBRARY-DAG: a path calls getpid, which has no model
int library(int x) {
  if (x != 5) return x & 7;
  getpid();
  return 1;
}

// ADDRESS: likely ensures return == (x & 7)
// ADDRESS-NEXT: a path uses an address as a number
int address(int x) {
  const uintptr_t place = (uintptr_t)&x;
  return x & 7;
}

// CALLER: int shared(
// CALLER: refuted requires x >= 0
// CALLER: no call under caller broke it, but shared is also reached from main
// CALLER: int own(
// CALLER: proved requires x >= 0
// CALLER: assuming it is called only under caller
static int shared(int x) { return x / 2; }
static int own(int x) { return x / 4; }
int caller(int x) { return shared(x % 1000) + own(x & 15); }

int main(void) {
  for (int round = 0; round < 400; round++) {
    const int x = rand() % 100;
    assembly(x), library(x), address(x), caller(x), shared(x);
  }
}
