// Each output gets three cases, stated over the parameters alone.
// RUN: %contracts -O0 --show minmax | FileCheck %s
// RUN: %contracts -O2 --show minmax | FileCheck %s
#include <stdio.h>
#include <stdlib.h>

int min, max;

void minmax(int a, int b, int c) {
  min = a;
  max = a;
  if (min > b)
    min = b;
  else if (max < b)
    max = b;
  if (min > c)
    min = c;
  else if (max < c)
    max = c;
}

int main(void) {
  long spread = 0;
  for (int i = 0; i < 1000; i++) {
    minmax(rand() % 100 - 50, rand() % 100 - 50, rand() % 100 - 50);
    spread += max - min;
  }
  printf("%ld\n", spread);
}

// CHECK-NOT:  requires
// CHECK:      when a > b && b <= c
// CHECK-NEXT:   min == b
// CHECK-NEXT: when a >= c && a >= b
// CHECK-NEXT:   max == a
// CHECK-NEXT: when a <= b && a <= c
// CHECK-NEXT:   min == a
// CHECK-NEXT: when a < b && b >= c
// CHECK-NEXT:   max == b
// CHECK-NEXT: when a > c && b > c
// CHECK-NEXT:   min == c
// CHECK-NEXT: when a < c && b < c
// CHECK-NEXT:   max == c
// CHECK-NEXT: min and max on every path seen

// RUN: tacit why %profile minmax 'min <= max' | FileCheck %s --check-prefix=IMPLIED
// IMPLIED: implied
// RUN: tacit why %profile minmax 'min == a' | FileCheck %s --check-prefix=FALSIFIED
// FALSIFIED: false with min = {{-?[0-9]+}}, a =
// RUN: tacit why %profile minmax 'a <= 48' | FileCheck %s --check-prefix=EXTREME
// EXTREME: {{a = 49|`a` reached 49}}
// RUN: tacit why %profile minmax 'a <= 49' | FileCheck %s --check-prefix=WEAK
// WEAK: merely the most extreme value
