// A failing run breaks a contract of the passing ones, and a path comes with what held along it.
// RUN: rm -rf %t.profile && tacit-cc -O1 %s -o %t.exe
// RUN: { echo 5000; seq -30 30; } | sed 's|^|%t.exe |' > %t.runs
// RUN: not tacit learn %profile --record all --each %t.runs
// RUN: tacit localize %profile | FileCheck %s
#include <stdlib.h>

int scale(int n) {
  if (n <= 0) return 0;
  short scaled = n * 36;
  return scaled;
}

int main(int argc, char** argv) {
  int n = atoi(argv[1]);
  return scale(n) != (n > 0) * n * 36;
}

// CHECK:      contracts.c:1{{[01]}} in scale
// CHECK:      Paths
// CHECK:      contracts.c:9 in scale  `n <= 0` is false
// CHECK-NEXT: along it, scale ensures {{.*}}return == {{.*}}36
// CHECK:      Invariants that failing runs break
// CHECK-NEXT: scale  ensures when n > 0: return == 36 * n
// CHECK-NEXT: with {{.*}}n = 5000
