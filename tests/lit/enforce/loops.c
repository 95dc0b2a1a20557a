// Loops' lines and lines with a $value are compiled in. Each slip leaves the output as it was.
// RUN: %learn -O2 -DSLIP=0
// RUN: rm -f %t.spec %t.left && tacit save %profile -o %t.spec
// RUN: tacit-cc -O2 -DSLIP=0 --tacit-enforce=%t.spec --tacit-left-out=%t.left %s -o %t.same
// RUN: %t.same 2>&1 | count 0
// RUN: count 0 < %t.left
// RUN: tacit-cc -O0 -DSLIP=0 --tacit-enforce=%t.spec %s -o %t.same && %t.same 2>&1 | count 0

// RUN: tacit-cc -O2 -DSLIP=1 --tacit-enforce=%t.spec %s -o %t.new
// RUN: not --crash %t.new 2>&1 | FileCheck %s --check-prefix=STEP
// RUN: tacit-cc -O2 -DSLIP=1 --tacit-enforce=%t.spec --tacit-checks=functions %s -o %t.new && %t.new
// RUN: tacit-cc -O0 -DSLIP=2 --tacit-enforce=%t.spec --tacit-checks=loops %s -o %t.new
// RUN: not --crash %t.new 2>&1 | FileCheck %s --check-prefix=HEAD
// RUN: tacit-cc -O2 -DSLIP=3 --tacit-enforce=%t.spec --tacit-checks=functions %s -o %t.new
// RUN: not --crash %t.new 2>&1 | FileCheck %s --check-prefix=INSIDE
// RUN: tacit-cc -O2 -DSLIP=3 --tacit-enforce=%t.spec --tacit-checks=loops %s -o %t.new && %t.new
#include <stdlib.h>

// STEP:      loops.c:[[#@LINE+5]]: tacit: total broke its contract
// STEP-NEXT:   step when {{.*}}sum == old(sum) +
// STEP-NEXT:   with sum = {{-?[0-9]+}}, {{.*}}old(sum) = 0
int total(const int* prices, int n) {
  int sum = 0;
  for (int i = 0; i < n; i++)
    if (prices[i] > 0) sum += prices[i] + (SLIP == 1);
  return sum;
}

// HEAD:      tacit: drain broke its contract
// HEAD-NEXT:   invariant {{.*}}old(n)
// HEAD-NEXT:   with {{.*}}old(n) =
void drain(int n, int* sink) {
  int moved = SLIP == 2;
  while (n > 0) {
    n--;
    moved++;
    *sink ^= moved;
  }
}

// INSIDE:      tacit: roll broke its contract
// INSIDE-NEXT:   ensures {{.*}}$rand
// INSIDE-NEXT:   with return = {{.*}}$rand =
int roll(int sides) { return rand() % sides + 1 + (SLIP == 3); }

int main(void) {
  int prices[40], sink = 0;
  for (int round = 0; round < 300; round++) {
    for (int i = 0; i < 40; i++) prices[i] = rand() % 1000 - 300;
    total(prices, rand() % 40);
    drain(rand() % 50, &sink);
    roll(2 + rand() % 90);
  }
}
