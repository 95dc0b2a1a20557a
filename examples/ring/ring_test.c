// Usage: ring_test SEED. Compares rings of several sizes with a plain array, under random use.
#include "ring.h"

#undef NDEBUG
#include <assert.h>
#include <stdlib.h>

enum { STEPS = 150, MAX_CAPACITY = 40 };

static void exercise(int capacity) {
  int slots[MAX_CAPACITY], pushed[STEPS];
  int first = 0, last = 0;
  struct ring r;
  ring_init(&r, slots, capacity);

  for (int step = 0; step < STEPS; step++) {
    int held = last - first, choice = rand() % 20, value = rand() % 2000 - 1000;
    assert(ring_space(&r) == capacity - held);
    if (choice < 13) {
      assert(ring_push(&r, value) == (held < capacity ? 0 : -1));
      if (held < capacity) pushed[last++] = value;
    } else if (choice < 19) {
      assert(ring_pop(&r, &value) == (held > 0 ? 0 : -1));
      if (held > 0) assert(value == pushed[first++]);
    } else {
      int n = rand() % 12, dropped = n < held ? n : held;
      assert(ring_drop(&r, n) == dropped);
      first += dropped;
    }
  }
}

int main(int argc, char** argv) {
  srand(argc > 1 ? (unsigned)atoi(argv[1]) : 1);
  for (int i = 0; i < 10; i++) exercise(1 + rand() % MAX_CAPACITY);
  return 0;
}
