// What depends on rubbish or on the allocator must not break a line in another build.
// RUN: %learn -O0 --tacit-skip=move -DOTHER=0
// RUN: rm -f %t.spec && tacit save --brief %profile -o %t.spec
// RUN: not grep 's->base < where' %t.spec
// RUN: FileCheck %s --implicit-check-not="old(*count)" --implicit-check-not="state - 123456789" < %t.spec
// RUN: tacit-cc -O2 -DOTHER=1 --tacit-enforce=%t.spec %s -o %t.other && %t.other
// RUN: tacit-cc -O0 -DOTHER=1 %s -o %t.other && tacit check --spec %t.spec -- %t.other
#include <stdlib.h>

struct value {
  int kind;
  union {
    long integer;
    double real;
  } as;
};

// The other member of the union is left alone, and its bits may be those of a NaN.
// CHECK: v->as.real == old(v->as.real)
void halve(struct value* v) {
  if (v->kind == 1) v->as.real /= 2;
}

struct stack {
  long *base, *top, *limit;
};
static long blocks[2][64];

// It stands for the allocator.
static void move(struct stack* s) {
  free(malloc(1));
  s->base = blocks[!OTHER ? 0 : 1];
  s->top = s->base + rand() % 9;
  s->limit = s->base + 60;
}

// The new block lies below the old in one build, and above it in the other.
void reserve(struct stack* s, long* where, int more) {
  if (s->limit - s->top < more || where - s->base > 70) move(s);
}

// The caller's variable holds the result of the call before, or else rubbish.
void measure(int width, int* count) { *count = abs(width) / 1000; }

// The seed is the same throughout one run, and no part of the loop's invariant.
long mix(long seed, int n) {
  long state = seed;
  for (int i = 0; i < n; i++) state++;
  return state;
}

int main(void) {
  for (int i = 0; i < 400; i++) {
    struct value v = {i % 2, {.integer = OTHER ? -1 : rand()}};
    if (v.kind == 1) v.as.real = rand();
    halve(&v);
    long* block = blocks[!OTHER ? 1 : 0];
    struct stack s = {block, block + rand() % 50, block + 60};
    reserve(&s, block + 1 + rand() % 50, rand() % 40);
    int count = OTHER ? rand() : 0;
    measure(rand() % 1000, &count);
    mix(123456789, rand() % 30);
  }
}
