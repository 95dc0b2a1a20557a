// A queue of integers with a fixed capacity.
#pragma once

struct ring {
  int* slots;
  int capacity;
  int head; // The slot of the oldest item.
  int count;
};

void ring_init(struct ring* r, int* slots, int capacity);

// These two return 0, or -1 if the ring is full or empty.
int ring_push(struct ring* r, int v);
int ring_pop(struct ring* r, int* out);

// Drops up to `n` of the oldest items, and returns how many it dropped.
int ring_drop(struct ring* r, int n);

int ring_space(const struct ring* r);
