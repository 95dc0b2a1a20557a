// The contracts are the same under LTO and the sanitizers, whose checks are no conditions.
// Two statics of one name stay apart, and an inline function in a header is one point.
// RUN: %contracts -O0 %S/Inputs/other.c | FileCheck %s
// RUN: %contracts -O2 -g %S/Inputs/other.c | FileCheck %s
// RUN: %contracts -O2 -gline-tables-only -flto %S/Inputs/other.c | FileCheck %s
// RUN: %contracts -O1 -fsanitize=address %S/Inputs/other.c | FileCheck %s
// RUN: %contracts -O1 -fsanitize=undefined %S/Inputs/other.c | FileCheck %s
#include "Inputs/shared.h"

#include <stdio.h>

// CHECK: other.c:3
// CHECK: return == 5 - 3 * x
// CHECK: shared.h:5
// CHECK: 160 calls
// CHECK: return == 100 - account->balance
// CHECK: builds.c:
// CHECK: return == 2 * x + 1
static int scale(int x) { return 2 * x + 1; }

// CHECK-LABEL: take(
// CHECK: 2 of 2 paths
// CHECK: when amount <= account->balance
// CHECK: account->balance == old(account->balance) - (amount << 1)
int take(struct account *account, int amount) {
  int fees[2] = {0, 3};
  if (amount > account->balance) return -1;
  account->balance -= amount << 1;
  return fees[1];
}

int main(void) {
  long sum = 0;
  for (int i = 0; i < 80; i++) {
    struct account account = {i * 37 % 101};
    sum += scale(i * i % 67) + other(i * 29 % 97) + take(&account, i * 11 % 89) + owed(&account);
  }
  printf("%ld\n", sum);
}
