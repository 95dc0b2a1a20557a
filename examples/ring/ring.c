#include "ring.h"

void ring_init(struct ring* r, int* slots, int capacity) {
  r->slots = slots;
  r->capacity = capacity;
  r->head = 0;
  r->count = 0;
}

int ring_push(struct ring* r, int v) {
  if (r->count == r->capacity) return -1;
  r->slots[(r->head + r->count) % r->capacity] = v;
  r->count++;
  return 0;
}

int ring_pop(struct ring* r, int* out) {
  if (r->count == 0) return -1;
  *out = r->slots[r->head];
  r->head++;
  if (r->head == r->capacity) r->head = 0;
  r->count--;
  return 0;
}

int ring_drop(struct ring* r, int n) {
  if (n > r->count) n = r->count;
  r->head = (r->head + n) % r->capacity;
  r->count -= n;
  return n;
}

int ring_space(const struct ring* r) { return r->capacity - r->count; }
