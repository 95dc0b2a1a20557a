// A contract says nothing about a branch that no test took, and no precondition rules it out.
// RUN: %contracts -O2 | FileCheck %s
#include <stdio.h>
#include <stdlib.h>

int calls;

int price(int quantity) {
  calls++;
  if (quantity < 0) return 0;
  if (quantity == 123456) return 1;
  return 3 * quantity + 10;
}

int length(const int* box) { return box == NULL ? 0 : *box + 1; }

int main(void) {
  long sum = 0;
  for (int i = 0; i < 500; i++) {
    const int value = rand() % 200 - 100;
    sum += price(rand() % 1000) + length(&value);
  }
  printf("%ld\n", sum);
}

// CHECK-LABEL: int price(int quantity)
// CHECK:         500 calls, 1 of 3 paths
// CHECK-NOT:     quantity
// CHECK:         ensures calls == old(calls) + 1
// CHECK-NEXT:    when quantity >= 0 && quantity != 123456
// CHECK-NEXT:      return == 3 * quantity + 10
// CHECK-LABEL: int length(
// CHECK:         when box != NULL
// CHECK-NEXT:      return == *box + 1
