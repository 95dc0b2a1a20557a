// An edit supersedes the runs of the older build, and no others.
// RUN: rm -rf %t && mkdir %t && cd %t && cp %s a.c && cp %s b.c
// RUN: tacit-cc a.c -o a && tacit-cc b.c -o b
// RUN: printf './a\n./a\n./b\n' > runs && tacit learn --each runs
// RUN: sed -i 's/x + 1;/x + 2;/' a.c && tacit-cc a.c -o a
// RUN: tacit learn -- ./a 2>&1 | FileCheck %s --check-prefix=TOLD
// TOLD: a newer build supersedes 2 earlier runs: a.c has changed
//
// RUN: tacit show next | FileCheck %s
// CHECK: a.c:{{.*}} 100 calls
// CHECK-NOT: x + 1
// CHECK: return == x + 2
// CHECK: b.c:{{.*}} 100 calls
// CHECK: return == x + 1

int next(int x) { return x + 1; }

int main(void) {
  for (int i = 0; i < 100; i++) next(i);
  return 0;
}
