// Globs choose functions, and the debug information is what the user asked for.
// RUN: %contracts --tacit-only='parse*' --tacit-skip=parse_slow | FileCheck %s --implicit-check-not=_slow --implicit-check-not=render
// RUN: tacit-cc -O2 -c %s -o %t.o && readelf -S %t.o | not grep debug_info
// RUN: tacit-cc -O2 -g -c %s -o %t.o && readelf --debug-dump=info %t.o | grep DW_TAG_formal_parameter

// CHECK: parse_fast(
// CHECK: return == x + 1
int parse_fast(int x) { return x + 1; }
int parse_slow(int x) { return x + 2; }
int render(int x) { return x + 3; }

int main(void) {
  for (int i = 0; i < 60; i++) parse_fast(i * 7 % 61), parse_slow(i), render(i);
}
