// Only passing runs train, and the status and the closing line say what happened.
// RUN: rm -rf %t.profile && tacit-cc %s -o %t.exe
//
// RUN: tacit learn %profile -- %t.exe 0 2>&1 | FileCheck %s --check-prefix=ONE
// ONE: {{^}}learned from 1 run: 2 functions, 0 loops, 2 samples in {{[0-9.]+}} s{{$}}
//
// RUN: { tacit learn %profile -- %t.exe 7; echo "status $?"; } 2>&1 | \
// RUN:   FileCheck %s --check-prefix=FAILING
// FAILING: failed: {{.*}} 7 (exit status 7)
// FAILING-NEXT: learned nothing, since only passing runs train
// FAILING-NEXT: status 7
//
// RUN: printf '%%s\n' '%t.exe 0' '%t.exe 5' '%t.exe 0' > %t.runs
// RUN: { tacit learn %profile -j 2 --each %t.runs; echo "status $?"; } 2>&1 | \
// RUN:   FileCheck %s --check-prefix=SEVERAL
// SEVERAL: failed: {{.*}} 5 (exit status 5: about to give 5)
// SEVERAL-NEXT: learned from 2 runs: {{.*}}; left out 1 failing run
// SEVERAL-NEXT: status 1
//
// RUN: tacit show %profile same | FileCheck %s -DCALLS=3
// RUN: tacit learn %profile --outcome pass --each %t.runs
// RUN: not tacit learn %profile --outcome fail --each %t.runs
// RUN: tacit show %profile same | FileCheck %s -DCALLS=6
// RUN: tacit learn %profile --fresh --record values --outcome pass --each %t.runs
// RUN: tacit show %profile same | FileCheck %s -DCALLS=3
// CHECK: int same(int x) {{ *}}[[CALLS]] calls
//
// RUN: not tacit learn %profile --each %t.runs -- %t.exe 0 2>&1 | FileCheck %s --check-prefix=BOTH
// BOTH: give only one of

#include <stdio.h>
#include <stdlib.h>

int same(int x) { return x; }

int main(int argc, char** argv) {
  const int status = same(argc > 1 ? atoi(argv[1]) : 0);
  if (status == 5) puts("about to give 5");
  return status;
}
