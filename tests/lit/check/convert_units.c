// The regression of the PRECIS thesis: 36 inches to a yard become 35, and the program still passes.
// RUN: %learn -O2 -fwrapv -DINCHES=36
// RUN: rm -f %t.spec && tacit save %profile -o %t.spec
// RUN: tacit check --strict --spec %t.spec -- %t.exe
// RUN: tacit-cc -O2 -fwrapv -DINCHES=35 %s -o %t.new
// RUN: not tacit check --spec %t.spec -o %t.report -- %t.new
// RUN: FileCheck %s < %t.report
#include <stdio.h>
#include <stdlib.h>

typedef enum { IN, FT, YD } Unit;

// CHECK:      convert_units.c:[[#@LINE+10]]: error: convert_units breaks a postcondition
// CHECK-NEXT:   when      src == YD && tgt == IN
// CHECK-NEXT:   ensures   return == 36 * val
// CHECK-NEXT:   expected  return == 360
// CHECK-NEXT:   actual    return == 350
// CHECK-NEXT:   values    return = 350, val = 10, src = YD, tgt = IN
// CHECK-NEXT:   run       {{.*}}.new
// CHECK-NEXT:   stack     convert_units at {{.*}}convert_units.c:[[#@LINE+3]]
// CHECK-NEXT:             fence_length at
// CHECK-NEXT:             main at
int convert_units(int val, Unit src, Unit tgt) {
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

int main(void) {
  long sum = fence_length(10);
  for (int i = 0; i < 2000; i++)
    sum += convert_units(i % 4 ? rand() % 2000 - 1000 : rand(), rand() % 3, rand() % 3);
  printf("%ld\n", sum);
}
