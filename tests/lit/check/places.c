// Every kind of value that a learned line can name is found again, and a slip in each is caught.
// RUN: %learn -O1 -DSLIP=0
// RUN: rm -f %t.spec && tacit save %profile -o %t.spec
// RUN: tacit check --strict --spec %t.spec -- %t.exe
// RUN: tacit-cc -O1 -DSLIP=1 %s -o %t.new
// RUN: not tacit check --spec %t.spec -- %t.new | FileCheck %s
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct cell {
  long key, value;
};
struct table {
  struct cell* cells;
  struct cell spare;
  int used;
};

struct cell* spare_of(struct table* t) { return &t->spare; }

int is_spare(struct table* t, struct cell* c) {
  if (c == &t->spare) return 1;
  return 0;
}

// CHECK-DAG: error: nth breaks a postcondition
struct cell* nth(void* memory, int n) { return (struct cell*)memory + n + SLIP; }

// CHECK-DAG: error: append breaks a postcondition
void append(struct table* t, long key) { t->cells[t->used++].key = key + SLIP; }

// CHECK-DAG: error: half breaks a postcondition
double half(double x) { return x * (SLIP ? 0.25 : 0.5); }

// CHECK-DAG: error: fill breaks a postcondition
void fill(int* a, int n, int value) {
  for (int i = 0; i < n - SLIP; i++) a[i] = value;
}

// CHECK-DAG: error: length breaks a postcondition
size_t length(const char* text) {
  size_t n = 0;
  while (text[n]) n++;
  return n + SLIP;
}

int main(void) {
  long sum = 0;
  for (int round = 0; round < 300; round++) {
    struct cell cells[9];
    struct table t = {cells, {0, 0}, rand() % 8};
    int numbers[12];
    char text[16];
    for (int i = 0; i < 12; i++) numbers[i] = rand() % 100;
    snprintf(text, sizeof text, "%d", rand() >> rand() % 30);
    append(&t, rand());
    fill(numbers, rand() % 12, rand());
    sum += is_spare(&t, rand() % 2 ? spare_of(&t) : nth(cells, rand() % 8));
    sum += half(rand() % 1000) + length(text);
  }
  printf("%ld\n", sum);
}
