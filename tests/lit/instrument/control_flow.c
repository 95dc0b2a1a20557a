// Jumps of every kind keep their meaning, and what cannot be looked into is listed.
// RUN: %contracts -O0 | FileCheck %s
// RUN: %contracts -O2 | FileCheck %s
#include <setjmp.h>
#include <stdio.h>

enum shape { SQUARE, STRIP, DOT };

// CHECK-LABEL: area(
// CHECK: when shape == STRIP
// CHECK-NEXT: return == side + 2
int area(enum shape shape, int side) {
  switch (shape) {
  case SQUARE: return 4 * side;
  case STRIP: return side + 2;
  default: return 1;
  }
}

// CHECK-LABEL: inside(
// CHECK: when low <= x && x < high
// CHECK-NEXT: return == 1
int inside(int x, int low, int high) { return low <= x && x < high; }

// CHECK-LABEL: interpret(
// CHECK: return == 2 * start
// CHECK: loop 1 of interpret
// CHECK: steps == old(steps) + 1
int interpret(const unsigned char *code, int start) {
  static void *labels[] = {&&increment, &&twice, &&stop};
  int value = start, steps = 0;
  goto *labels[*code++];
increment:
  value++, steps++;
  goto *labels[*code++];
twice:
  value *= 2, steps++;
  goto *labels[*code++];
stop:
  return value - steps;
}

// CHECK-LABEL: duff(
// CHECK: return == count
int duff(int count) {
  int done = 0, rounds = (count + 1) / 2;
  switch (count % 2) {
  case 0:
    do {
      done++;
    case 1:
      done++;
    } while (--rounds > 0);
  }
  return done;
}

// CHECK-LABEL: cell(
// CHECK: return == wanted
// CHECK: loop 2 of cell
// CHECK: seen <= wanted
int cell(int rows, int wanted) {
  int seen = 0;
  for (int row = 0; row < rows; row++)
    for (int column = 0; column < 5; column++) {
      if (seen == wanted) goto found;
      seen++;
    }
  return -1;
found:
  return seen;
}

#define ONE(n) if (x == (n)) hits++;
#define TEN(n) ONE(n##0) ONE(n##1) ONE(n##2) ONE(n##3) ONE(n##4) ONE(n##5) ONE(n##6) ONE(n##7) ONE(n##8) ONE(n##9)

// CHECK-LABEL: many(
// CHECK: return == -2 * y
int many(int x, int y) {
  int hits = 0;
  TEN(10) TEN(11) TEN(12) TEN(13) TEN(14) TEN(15) TEN(16)
  if (y > 0) return y + hits;
  return hits - 2 * y;
}

static jmp_buf escape;
static void fail(int code) { longjmp(escape, code); }

// CHECK-LABEL: guarded(
// CHECK: return == 3 * x
int guarded(int x) {
  if (setjmp(escape) == 0 && x % 2) fail(1);
  return 3 * x;
}

// CHECK: duff: a loop is not looked into
// CHECK: guarded: only its entry and exit
int main(void) {
  static const unsigned char program[] = {0, 1, 0, 2};
  long sum = 0;
  for (int i = 0; i < 120; i++) {
    const int a = i * 37 % 101 - 50, b = i * i % 67 - 30;
    sum += area(i % 3, a) + inside(a, b, b + i % 40) + interpret(program, a) + duff(1 + i % 50);
    sum += cell(i % 9, i * 7 % 43) + many(a, b) + guarded(a);
  }
  printf("%ld\n", sum);
}
