// Without --tacit-spec, code that no longer touches a place does not record it.
// RUN: %learn -O2 -DCOMPLETE
// RUN: rm -f %t.spec && tacit save %profile -o %t.spec
// RUN: tacit-cc -O2 -DCOMPLETE --tacit-spec=%t.spec %s -o %t.same
// RUN: tacit check --strict --spec %t.spec -- %t.same

// RUN: tacit-cc -O2 %s -o %t.new
// RUN: tacit check --spec %t.spec -- %t.new
// RUN: tacit-cc -O2 --tacit-spec=%t.spec %s -o %t.new
// RUN: not tacit check --spec %t.spec -o %t.report -- %t.new
// RUN: FileCheck %s < %t.report

// RUN: tacit-cc -O2 --tacit-enforce=%t.spec %s -o %t.new
// RUN: env TACIT_ON_VIOLATION=log %t.new 2>&1 | FileCheck %s
#include <stdlib.h>

struct totals {
  long sum;
};
struct queue {
  int* slots;
  int length;
  int last;
  struct totals* totals;
};
int pushes;

// CHECK-DAG: q->last == value
// CHECK-DAG: pushes == old(pushes) + 1
// CHECK-DAG: q->totals->sum == {{.*}}old(q->totals->sum)
// CHECK-DAG: q->slots[old(q->length)] == value
static void push(struct queue* q, int value) {
#ifdef COMPLETE
  q->slots[q->length] = value;
  q->last = value;
  q->totals->sum += value;
  ++pushes;
#endif
  ++q->length;
}

int main(void) {
  static int slots[1000];
  struct totals totals = {0};
  struct queue q = {slots, 0, 0, &totals};
  for (int i = 0; i < 1000; ++i) push(&q, rand() % 2000 - 1000);
}
