// A stored place shows what it holds when the function ends, whoever wrote to it last.
// RUN: %contracts -O0 | FileCheck %s
// RUN: %contracts -O2 | FileCheck %s
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct counter { int hits, limit; };
static int calls;

// CHECK-LABEL: put_both(
// CHECK-NOT: ensures cells[i] == v{{$|,}}
// CHECK: cells[j] == v + 1
// CHECK-NOT: ensures cells[i] == v{{$|,}}
void put_both(int *cells, int i, int j, int v) {
  cells[i] = v;
  cells[j] = v + 1;
}

static void count(struct counter *c) { c->hits++, calls += 2; }

// CHECK-LABEL: put_twice(
// CHECK: cells[{{i|same}}] == {{.*}} + 5
void put_twice(int *cells, int i, int same, int v) {
  cells[i] = v;
  cells[same] += 5;
}

// CHECK-LABEL: count_twice(
// CHECK: c->hits == old(c->hits) + 2
// CHECK: calls == old(calls) + 4
static void count_twice(struct counter *c) { count(c), count(c); }

// CHECK-LABEL: scratch(
// CHECK: return == v + 1
int scratch(int v) {
  int *cell = malloc(sizeof *cell);
  *cell = v;
  const int kept = *cell + 1;
  free(cell);
  return kept;
}

// CHECK-LABEL: counter_init(
// CHECK-NOT: requires{{.*}}c->
// CHECK: c->limit == limit
void counter_init(struct counter *c, int limit) {
  memset(c, 0, sizeof *c);
  c->limit = limit;
}

// Writing one field does not make a function a constructor, so the other is seen to pass through.
// CHECK-LABEL: counter_limit(
// CHECK-NOT: ensures{{.*}}c->hits {{[<>]}}
// CHECK: c->limit == limit
// CHECK-NOT: ensures{{.*}}c->hits {{[<>]}}
void counter_limit(struct counter *c, int limit) { c->limit = limit; }

// CHECK-LABEL: loop 1 of last_positive
// CHECK-NOT: invariant{{.*}}last
int last_positive(const int *cells, int n) {
  int last, found = 0;
  for (int i = 0; i < n; i++)
    if (cells[i] > 0) last = cells[i], found = 1;
  return found ? last : 0;
}

// CHECK-LABEL: int positives(
// CHECK: return <= n
int positives(const int *cells, int n) {
  int total = 0;
  for (int i = 0; i < n; i++) total += cells[i] > 0;
  return total;
}

int main(void) {
  int cells[8] = {0};
  long sum = 0;
  for (int i = 0; i < 200; i++) {
    struct counter c;
    const int a = i * 37 % 101 - 50;
    counter_init(&c, 100 + i * 7 % 53);
    for (int k = 0; k < i % 40; k++) count_twice(&c);
    counter_limit(&c, 200 + a);
    put_both(cells, i % 8, i * i % 7, a);
    put_twice(cells, i % 8, i % 8, a);
    sum += c.hits + scratch(a) + last_positive(cells, i % 9) + positives(cells, i % 9);
  }
  printf("%ld %d\n", sum, calls);
}
