// A program that checks itself. Its check and its report predict the failure perfectly, and must not
// hide the wrong entry of the table, which is a constant on a line that every run reaches.
// RUN: rm -rf %t.profile && tacit-cc -O1 %s -o %t.exe
// RUN: for k in 0 1 2; do seq 8 33 | sed "s|^|%t.exe $k |"; done > %t.runs
// RUN: not tacit learn %profile --record all --each %t.runs
// RUN: tacit localize %profile --top 3 | FileCheck %s --implicit-check-not='| fputs' --implicit-check-not='| exit'
// CHECK:      verdict.c:[[#@LINE+13]] in ratio_test
// CHECK-NEXT: | if (load > limits[kind]) return 1;
// CHECK:      `load` equals `limits[kind]`: 1 of 1 failing and 2 of 77 passing runs
//
// The product's own ratio_test is no test, but test_nothing is taken for one.
// RUN: tacit localize %profile --exclude absent 2>&1 | FileCheck %s --check-prefix=NOTES
// NOTES-DAG: left out test_nothing as test code, going by name; --include overrules that
// NOTES-DAG: no function or file matches 'absent'
#include <stdio.h>
#include <stdlib.h>

int limits[3];
int ratio_test(int kind, int load) {
  if (load > limits[kind]) return 1;
  return 0;
}

void set_limits(void) {
  limits[0] = 10;
  limits[1] = 21;
  limits[2] = 30;
}

void give_up(const char* why) {
  fputs(why, stderr);
  exit(3);
}

void test_nothing(void) {}

int main(int argc, char** argv) {
  int kind = atoi(argv[1]), load = atoi(argv[2]);
  set_limits();
  if (ratio_test(kind, load) != (load > 10 * (kind + 1))) give_up("wrong\n");
  return 0;
}
