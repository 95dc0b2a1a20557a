// An optimised build notices a bit that changes behind its back, and nothing that the C library
// rightly writes. The bits are flipped by assembly code, which the checks know nothing of.
//
// RUN: printf 'tacit spec 1\nsteady main: *\nsteady length: *\n' > %t.spec
// RUN: tacit-cc -O2 --tacit-enforce=%t.spec %s -o %t.exe
// RUN: %t.exe none < %s | FileCheck %s --check-prefix=CLEAN
// CLEAN: 17 12 1 ab7 //
//
// RUN: not --crash %t.exe field < %s 2>&1 | FileCheck %s -DWHERE=main
// RUN: not --crash %t.exe printed < %s 2>&1 | FileCheck %s -DWHERE=main
// RUN: not --crash %t.exe global < %s 2>&1 | FileCheck %s -DWHERE=length
//
// The flag does as much for each function that the spec has.
// RUN: printf 'tacit spec 1\nfunction main\n' > %t.spec
// RUN: tacit-cc -O2 -D_FORTIFY_SOURCE=2 --tacit-enforce=%t.spec --tacit-harden %s -o %t.exe
// RUN: %t.exe global < %s
// RUN: not --crash %t.exe field < %s 2>&1 | FileCheck %s -DWHERE=main
// RUN: not tacit-cc --tacit-harden -c %s 2>&1 | grep 'add --tacit-enforce'
// CHECK:      tacit: [[WHERE]] broke its contract
// CHECK-NEXT:   steady [[WHERE]]: *
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct box {
  int count;
  char name[12];
};

int limit;

static void flip(const char* wanted, const char* mode, const void* address) {
  if (strcmp(wanted, mode) == 0) __asm__ volatile("xorb $4, (%0)" : : "r"((long)address) : "memory");
}

static int length(void) { return limit; }

int main(int argc, char** argv) {
  struct box* box = malloc(sizeof *box);
  box->count = 5;
  sscanf("17", "%d", &box->count);
  strcpy(box->name, "xyz");
  snprintf(box->name, sizeof box->name, "ab%d", 7);
  box = realloc(box, 4096);
  limit = 10 + argc;
  static char start[1 << 24];
  char* end = NULL;
  strtol(box->name + 2, &end, 10);
  if (fread(start, 1, argc, stdin) != 2) return 1;

  flip("field", argv[1], &box->count);
  flip("printed", argv[1], &box->name[1]);
  flip("global", argv[1], &limit);
  printf("%d %d %d %s %s\n", box->count, length(), *end == '\0', box->name, start);
  return 0;
}
