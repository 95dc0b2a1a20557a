// A loop's body has steps, and its result is a value from inside its function.
// RUN: %contracts -O2 | FileCheck %s
#include <stdio.h>
#include <stdlib.h>

int best;

void draw(int rounds) {
  for (int i = 0; i < rounds; i++) {
    const int number = rand() % 1000;
    if (number > best) best = number;
  }
  best = best + 1;
}

int triple(int n) {
  int total = 0;
  for (int i = 0; i < n; i++) total += 3;
  return total;
}

int main(void) {
  long sum = 0;
  for (int i = 0; i < 200; i++) {
    best = rand() % 500;
    draw(rand() % 20);
    sum += best + triple(rand() % 40);
  }
  printf("%ld\n", sum);
}

// CHECK-LABEL: void draw(
// CHECK:         best == $best + 1
// CHECK-LABEL: loop 1 of draw
// CHECK:         i <= rounds
// CHECK:         i == old(i) + 1, best >= old(best)
// CHECK:         when $rand % 1000 > best
// CHECK-NEXT:      best == $rand % 1000
// CHECK:         $rand is the result of rand()
// CHECK-LABEL: int triple(
// CHECK:         return == 3 * n
// CHECK-LABEL: loop 1 of triple
// CHECK:         total == 3 * i
