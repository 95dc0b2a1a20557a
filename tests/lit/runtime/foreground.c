// One command has our standard streams, and its status becomes ours.
// RUN: tacit-cc %s -o %t.exe
// RUN: echo hello | { tacit learn %profile -- %t.exe 2>%t.err || echo "status $?"; } | FileCheck %s
// RUN: grep -q '^complaint$' %t.err
// CHECK: HELLO
// CHECK-NEXT: status 42

// A time-out ends all that it started: the pipe closes.
// RUN: { tacit learn %profile --timeout 2 -- sh -c '%t.exe; sleep 600 | cat' 2>&1 </dev/null \
// RUN:   || echo "status $?"; } | timeout 120 cat | FileCheck %s --check-prefix=SLOW
// SLOW: timed out after 2 s
// SLOW: status 124
#include <ctype.h>
#include <stdio.h>

int main(void) {
  for (int letter; (letter = getchar()) != EOF;) putchar(toupper(letter));
  fputs("complaint\n", stderr);
  return 42;
}
