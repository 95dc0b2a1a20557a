// With --tacit-spec, an index that is the difference of two pointers counts elements, not bytes.
// RUN: %learn -O0
// RUN: rm -f %t.spec && tacit save %profile -o %t.spec
// RUN: FileCheck %s < %t.spec
// RUN: tacit-cc --tacit-spec=%t.spec %s -o %t.same
// RUN: tacit check --strict --spec %t.spec -- %t.same
#include <stdlib.h>

struct entry {
  long key, value;
};

// CHECK: table[e - table].value == key
static void put(struct entry* table, struct entry* e, long key) { table[e - table].value = key; }

int main(void) {
  static struct entry table[400];
  for (int i = 0; i < 100; i++) put(table + rand() % 9, table + 10 + rand() % 9, rand());
}
