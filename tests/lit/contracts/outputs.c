// Outputs that a later store, a callee or a NaN could seem to spoil.
// RUN: %contracts -O1 -lm | FileCheck %s
// RUN: tacit save %profile -o %t.spec
// RUN: tacit check --strict --spec %t.spec -- %t.exe
#include <fenv.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

int total;

void divide(int a, int b, int* quotient, int* rest) {
  *quotient = a / b;
  *rest = a % b;
}

void note(int n) { total += n; }

int twice(int n) {
  note(n);
  note(n);
  return total;
}

double half(double x) { return x * 0.5; }

int ignore(float signalling, int n) { return n + 1; }

int find(const int* values, int n, int wanted) {
  for (int i = 0; i < n; i++)
    if (values[i] == wanted) return i;
  return -1;
}

const char* answer(int flag) { return flag ? "yes" : "no"; }

int main(void) {
  const int values[] = {1, 2, 3, 4, 5, 6, 7, 8};
  long sum = 0;
  for (int i = 0; i < 300; i++) {
    int quotient, rest;
    divide(rand() % 1000, 1 + rand() % 30, &quotient, &rest);
    sum += quotient + rest + twice(rand() % 100 - 50) + *answer(i % 3);
    sum += isnan(half(i == 7 ? NAN : i / 4.0)) + find(values, i % 9, 100 + i);
  }
  feclearexcept(FE_ALL_EXCEPT);
  sum += ignore(__builtin_nansf(""), 1);
  printf("%ld %d\n", sum, fetestexcept(FE_INVALID));
}

// CHECK-LABEL: void divide(
// CHECK-DAG:     *quotient == a / b
// CHECK-DAG:     *rest == a % b
// CHECK-LABEL: int twice(
// CHECK-DAG:     return == total
// CHECK-DAG:     total == old(total) + 2 * n
// CHECK-LABEL: double half(
// CHECK:         return == x * 0.5 || return != return
// CHECK-NOT:     return == -1
// CHECK-LABEL: const char *answer(
// CHECK:         return == "yes"
