// A long is passed as an int. No one branch tells, but the path through both functions does, with
// the counts and scores of the worked example in the PREAMBL thesis.
// RUN: rm -rf %t.profile && tacit-cc -O1 --tacit-paths %s -o %t.exe
// RUN: runs() { seq $1 | sed "s|.*|%t.exe $2|"; }; { runs 64 '1 1 5'; runs 7 '1 1 2000000000'; \
// RUN:   runs 9 '1 0 5'; runs 344 '0 1 5'; runs 40 '1 1 4294967301'; } > %t.runs
// RUN: not tacit learn %profile --each %t.runs 2>&1 | FileCheck %s --check-prefix=LEARN
// LEARN: recorded the paths of 424 passing runs and 40 failing runs
// RUN: tacit localize %profile --by paths --exclude main | FileCheck %s
#include <stdlib.h>

int convert_units(int val, int from_yards) {
  if (from_yards) {
    int result = (int)(val * 36U);
    if (val != result / 36) return -1;
    return result;
  }
  return -1;
}

long handle_input(int converts, int from_yards, long in_val) {
  if (converts) return convert_units(in_val, from_yards);
  return convert_units(7, from_yards) * 0 - 1;
}

int main(int argc, char** argv) {
  long in_val = atol(argv[3]);
  long out_val = handle_input(atoi(argv[1]), atoi(argv[2]), in_val);
  return out_val != -1 && out_val != in_val * 36;
}

// CHECK:      importance 0.460  increase 0.298; 40 of 40 failing and 64 of 424 passing runs
// CHECK-NEXT:   units.c:21 in handle_input  `converts` is true
// CHECK-NEXT:   units.c:12 in convert_units  `from_yards` is true
// CHECK-NEXT:   units.c:14 in convert_units  `val != result / 36` is false
// CHECK-NEXT: importance 0.430  increase 0.274; 40 of 40 failing and 71 of 424 passing runs
// CHECK-NEXT:   `converts` is true
// CHECK-NEXT:   `from_yards` is true
// CHECK-NEXT: importance 0.396  increase 0.247; 40 of 40 failing and 80 of 424 passing runs
// CHECK-NEXT:   `converts` is true
