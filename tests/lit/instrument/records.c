// Fields are named through their source types, however the compiler lays them out.
// RUN: %contracts -O0 | FileCheck %s
// RUN: %contracts -O2 | FileCheck %s
#include <stdio.h>
#include <stdlib.h>

struct __attribute__((packed)) header { char tag; int length; short port; };
struct flags { unsigned ready : 1; int delta : 5; unsigned count : 11; };
struct value { int kind; union { long number; double real; }; };
struct point { int x, y; };
struct box { struct point low, high; };
struct wide { long a, b, c; };

// CHECK-LABEL: stretch(
// CHECK: h->length == old(h->length) + by
int stretch(struct header *h, int by) { return h->length += by; }

// CHECK-LABEL: bump(
// CHECK: return == 2 * f->delta
// CHECK: f->count == old(f->count) + 1
int bump(struct flags *f) {
  f->count++;
  return 2 * f->delta;
}

// CHECK-LABEL: doubled(
// CHECK: return == 2 * v->number
long doubled(const struct value *v) { return 2 * v->number; }

// CHECK-LABEL: width(
// CHECK: return == ((struct box *)raw)->high.x - ((struct box *)raw)->low.x
int width(const void *raw) { return ((const struct box *)raw)->high.x - ((const struct box *)raw)->low.x; }

// CHECK-LABEL: mirror(
// CHECK: return.x == -p.x
// CHECK: return.y == p.y + 1
struct point mirror(struct point p) { return (struct point){-p.x, p.y + 1}; }

// CHECK-LABEL: spread(
// CHECK: return.b == 2 * n
// CHECK: return.c == n + 7
struct wide spread(long n) {
  struct wide w = {n, 2 * n, n + 7};
  return w;
}

// CHECK-LABEL: make(
// CHECK: return->x == x + 1
struct point *make(int x) {
  struct point *p = calloc(1, sizeof *p);
  p->x = x + 1;
  return p;
}

int main(void) {
  long sum = 0;
  for (int i = 0; i < 80; i++) {
    const int a = i * 37 % 101 - 50, b = i * i % 67 - 30;
    struct header h = {'h', a, (short)i};
    struct flags f = {i & 1, i * 7 % 31 - 15, i * 13 % 1000};
    struct value v = {.kind = 1, .number = a * 1000L + b};
    struct box box = {{a, 0}, {b, 0}};
    struct point *p = make(b);
    sum += stretch(&h, b) + bump(&f) + doubled(&v) + width(&box) + mirror(box.low).x;
    sum += mirror((struct point){a, b}).y + spread(a).b + p->x;
    free(p);
  }
  printf("%ld\n", sum);
}
