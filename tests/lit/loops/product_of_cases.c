// `gain * (total - low - high) == 0` holds at the loop's head, but is no way to say "or".
// RUN: %contracts --show mix | FileCheck %s --implicit-check-not='gain * ' --implicit-check-not=' * gain'
#include <stdlib.h>

int mix(int low, int high, int start, int n) {
  int gain = 0, total = start;
  for (int i = 0; i < n; i++) {
    low = (low * 7 + 3) % 101;
    high = (high * 5 + 1) % 103;
    if (low % 2) {
      gain = high + i;
      total = low + high;
    } else {
      gain = 0;
      total = total + 3;
    }
  }
  return total + gain;
}
// CHECK: i == old(i) + 1

int main(void) {
  for (int i = 0; i < 200; i++) mix(rand() % 100, rand() % 100, rand() % 100, rand() % 20);
}
