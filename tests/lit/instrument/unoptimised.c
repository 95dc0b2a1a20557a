// Without optimisation, code whose behaviour is undefined still does what the machine does.
// RUN: %contracts -O0 --show round_trip | FileCheck %s
#include <stdio.h>

// CHECK: return == (int32_t)({{36 \* x|x \* 36}}) / 36
int round_trip(int x) { return x * 36 / 36; }

int main(void) {
  long sum = 0;
  for (int i = 0; i < 60; i++) sum += round_trip(i * 35000017);
  printf("%ld\n", sum);
}
