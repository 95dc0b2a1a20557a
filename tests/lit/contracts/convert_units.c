// A product that can wrap keeps its cast in the guard, and loses it where it is exact.
// RUN: %contracts -O2 -fwrapv --show convert_units | FileCheck %s
#include <stdio.h>
#include <stdlib.h>

typedef enum { IN, FT, YD } Unit;

int convert_units(int val, Unit src, Unit tgt) {
  int result = val;
  if (src == YD && tgt == IN) {
    result *= 36;
    if (val != result / 36) result = -1;
  } else {
    result = -1;
  }
  return result;
}

int main(void) {
  long sum = 0;
  for (int i = 0; i < 2000; i++)
    sum += convert_units(i % 4 ? rand() % 2000 - 1000 : rand(), rand() % 3, rand() % 3);
  printf("%ld\n", sum);
}

// CHECK:      when src != YD || tgt != IN || val != (int32_t)(36 * val) / 36
// CHECK-NEXT:   return == -1
// CHECK-NEXT: when src == YD && tgt == IN && val == (int32_t)(36 * val) / 36
// CHECK-NEXT:   return == 36 * val
