// One function for each family over scalars. `hidden` keeps a formula out of the caller's sight.
// RUN: %contracts -O1 | FileCheck %s
#include <stdio.h>
#include <stdlib.h>

#define OPAQUE(name, parameters, value)                                                            \
  static int name##_body parameters { return value; }                                              \
  static int(*volatile name) parameters = name##_body;

OPAQUE(smaller, (int a, int b), a < b ? a : b)
OPAQUE(mix, (int a, int b, int c, int d), a + 2 * b - 3 * c + 5 * d + 7)
OPAQUE(clamp, (int a), a < -40 ? -40 : a > 85 ? 85 : a)
OPAQUE(align, (int a), (a + 7) & ~7)
OPAQUE(sign, (int a), (a > 0) - (a < 0))

int least(int a, int b) { return smaller(a, b); }
int combine(int a, int b, int c, int d) { return mix(a, b, c, d); }
int temperature(int raw) { return clamp(raw); }
int padded(int size) { return align(size); }
int direction(int speed) { return sign(speed); }
int width(int low, int high) { return high - low; }
int share(int total, int parts) { return total / parts; }
double scaled(double x, double y) { return x * 2.5 + y; }
int peek(const int* cell, int wanted) { return wanted ? *cell : -1; }

static int around(int size) { return rand() % (2 * size + 1) - size; }

int main(void) {
  long sum = 0;
  for (int i = 0; i < 2000; i++) {
    const int low = around(500);
    const int parts = around(30);
    sum += least(around(1000), around(1000));
    sum += combine(around(90), around(90), around(90), around(90));
    sum += temperature(around(200));
    sum += padded(around(5000));
    sum += direction(around(2) * (1 + rand() % 50));
    sum += width(low, low + rand() % 400);
    sum += share(around(1000), parts ? parts : 1);
    sum += (long)scaled(around(100) / 8.0, around(100) / 4.0);
    sum += i % 2 ? peek(&low, 1 + i % 5) : peek(i % 4 ? NULL : &parts, 0);
  }
  printf("%ld\n", sum);
}

// CHECK-LABEL: int least(
// CHECK:         return == min(a, b)
// CHECK-LABEL: int combine(
// CHECK:         return == a + 2 * b - 3 * c + 5 * d + 7
// CHECK-LABEL: int temperature(
// CHECK-NOT:     != 0
// CHECK:         return >= -40, return <= 85
// CHECK-LABEL: int padded(
// CHECK:         return % 8 == 0, return >= size
// CHECK:         return - size <= 7
// CHECK-LABEL: int direction(
// CHECK:         return == -1 || return == 0 || return == 1
// CHECK-LABEL: int width(
// CHECK:         requires low <= high{{$}}
// CHECK-NEXT:    ensures return == high - low{{$}}
// CHECK-LABEL: int share(
// CHECK:         requires parts != 0{{$}}
// CHECK-LABEL: double scaled(
// CHECK:         return == x * 2.5 + y
// CHECK-LABEL: int peek(
// CHECK:         when wanted != 0
// CHECK-NEXT:      requires cell != NULL
// CHECK-NEXT:      ensures return == *cell
