// --fast samples what is hot and says so. Cold functions and rare paths keep their exact counts.
// RUN: %contracts -O2 --learn --fast > %t.shown
// RUN: FileCheck %s --check-prefix=LEARN < %t.out.err
// LEARN: sampled {{[0-9]+}} of {{[0-9]+}} functions and loops
//
// RUN: tacit show %profile cold | FileCheck %s --check-prefix=COLD --implicit-check-not=sampled
// COLD: int cold(int x) {{ *}}900 calls
//
// Of a million calls, fewer than 10,000 are kept.
// RUN: tacit show %profile hot | FileCheck %s --check-prefix=HOT
// HOT: int hot(int x) {{ *}}{{[0-9],[0-9][0-9][0-9]}} calls, 2 of 2 paths
// HOT: when x < 0 {{ *}}25 calls
// HOT-NEXT: return == -x
// HOT: sampled: not every call or iteration was seen
//
// A loop in a function that is called once keeps a rare path however late it comes.
// RUN: tacit show %profile scan | FileCheck %s --check-prefix=LATE
// LATE: i <= n
// LATE: when i >= 499980 {{ *}}20 iterations
//
// A function that rests takes its loops with it, and the memory that it frees is still absent.
// RUN: tacit show %profile release --all | FileCheck %s --check-prefix=RESTS
// RESTS: void release(
// RESTS: sampled:
// RESTS: loop
// RESTS: sampled:
// RUN: tacit show %profile last_use --all | FileCheck %s --check-prefix=FREED
// FREED: void last_use(struct box *b) {{ *}}100 calls
// FREED-NOT: ensures {{.*}}b->
//
// RUN: tacit learn %profile --fresh -- %t.exe 2>&1 | FileCheck %s --check-prefix=EXACT \
// RUN:   --implicit-check-not=sampled
// RUN: tacit show %profile hot | FileCheck %s --check-prefix=WHOLE --implicit-check-not=sampled
// EXACT: learned from 1 run
// WHOLE: int hot(int x) {{ *}}1,000,000 calls

#include <stdio.h>
#include <stdlib.h>

struct box {
  long first, second, third;
};

int cold(int x) { return x + 1; }

int hot(int x) {
  if (x < 0) return -x;
  return x + 2;
}

int scan(int n) {
  int marks = 0;
  for (int i = 0; i < n; i++)
    if (i >= 499980) marks += 7;
  return marks;
}

void release(struct box* b, int rounds) {
  for (int i = 0; i < rounds; i++) putchar('.');
  free(b);
}

void last_use(struct box* b) { release(b, b->third > 0 ? 0 : 1); }

struct box* new_box(long value) {
  struct box* b = malloc(sizeof *b);
  b->first = b->second = b->third = value;
  return b;
}

int main(void) {
  long sum = scan(500000);
  for (int i = 0; i < 1000000; i++) {
    sum += hot(i % 8000 == 0 && i < 200000 ? -1 - i : i);
    if (i % 1000 == 0 && i >= 100000) sum += cold(i);
  }
  for (int i = 0; i < 100000; i++) release(new_box(i), i < 50);
  for (int i = 0; i < 100; i++) last_use(new_box(i + 1));
  printf("%ld\n", sum);
}
