// `extra * (total - low - high) == 0` holds at the loop's head, but is no way to say "or".
// RUN: %contracts --show mix | FileCheck %s --implicit-check-not='extra * ' --implicit-check-not=' * extra'
#include <stdlib.h>

int mix(int low, int high, int n) {
  int extra = 0, total = rand() % 100;
  for (int i = 0; i < n; i++) {
    low += rand() % 9;
    high += rand() % 9;
    extra = rand() % 2 ? rand() % 100 : 0;
    total = extra ? low + high : rand() % 100;
  }
  return total * extra;
}
// CHECK: i == old(i) + 1

int main(void) {
  for (int i = 0; i < 200; i++) mix(rand() % 100, rand() % 100, rand() % 20);
}
