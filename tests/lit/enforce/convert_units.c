// 36 inches to a yard become 35. The program itself still passes.
// RUN: %learn -O2 -fwrapv -DINCHES=36
// RUN: rm -f %t.spec && tacit save %profile -o %t.spec
// RUN: tacit-cc -O2 -fwrapv -DINCHES=36 --tacit-enforce=%t.spec %s -o %t.same
// RUN: %t.plain > %t.expected && %t.same > %t.actual 2>&1 && diff %t.expected %t.actual

// RUN: tacit-cc -O2 -fwrapv -DINCHES=35 --tacit-enforce=%t.spec %s -o %t.new
// RUN: not --crash %t.new 2>&1 | FileCheck %s --implicit-check-not=done
// RUN: tacit-cc -O0 -fwrapv -DINCHES=35 --tacit-enforce=%t.spec %s -o %t.new
// RUN: not --crash %t.new 2>&1 | FileCheck %s --check-prefixes=CHECK,STACK
// RUN: env TACIT_ON_VIOLATION=log %t.new 2>&1 | FileCheck %s --check-prefix=LOG
// RUN: env TACIT_ON_VIOLATION=lgo not --crash %t.new 2>&1 | FileCheck %s --check-prefix=TYPO
#include <stdio.h>
#include <stdlib.h>

typedef enum { IN, FT, YD } Unit;

// CHECK:      convert_units.c:[[#@LINE+7]]: tacit: convert_units broke its contract
// CHECK-NEXT:   ensures when src == YD && tgt == IN{{.*}}: return == 36 * val
// CHECK-NEXT:   with return = 350, val = 10, src = 2, tgt = 0
// CHECK-NEXT:   from convert_units.c.tmp.spec:{{[0-9]+}}, id {{[0-9a-f]+}}
// STACK-NEXT:     at convert_units (
// STACK-NEXT:     at fence_length (
// CHECK:          at main (
static int convert_units(int val, Unit src, Unit tgt) {
  int result = val;
  if (src == YD && tgt == IN) {
    result *= INCHES;
    if (val != result / INCHES) result = -1;
  } else {
    result = -1;
  }
  return result;
}

int fence_length(int yards) { return convert_units(yards, YD, IN); }

// LOG-COUNT-3: ensures when src == YD && tgt == IN{{.*}}: return == 36 * val
// LOG:         further violations here are not shown
// LOG-NOT:     return == 36 * val
// LOG:         done
// TYPO:        TACIT_ON_VIOLATION must be abort or log
int main(void) {
  long sum = fence_length(10);
  for (int i = 0; i < 2000; i++)
    sum += convert_units(i % 4 ? rand() % 2000 - 1000 : rand(), rand() % 3, rand() % 3);
  printf("done %ld\n", sum);
}
