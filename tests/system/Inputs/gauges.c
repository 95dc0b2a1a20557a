// Values of every width, sums that wrap, pointers that may be null, and a switch.
#include <stdint.h>
#include <stdlib.h>

struct gauge {
  int level;
  unsigned char flags;
};

uint64_t mix(uint64_t state, uint64_t input) { return 3 * state + input; }

int8_t nudge(int8_t value, uint8_t step) {
  return (int8_t)(value < 0 ? value - step : value + step);
}

int drain(struct gauge* gauge, int amount) {
  if (gauge == NULL) return -1;
  gauge->flags &= 0xb5;
  gauge->level = amount > gauge->level ? 0 : gauge->level - amount;
  return gauge->level;
}

const int* skip(const int* items, int kind, int count) {
  switch (kind) {
  case 0: return items;
  case 1: return items + count;
  case 2: return items + 2 * count;
  default: return NULL;
  }
}

long area(int width, int height) { return (long)width * height; }

double half(double value) { return value / 2; }

int total(const int* items, int count) {
  int sum = 0;
  for (int i = 0; i < count; i++) sum += items[i];
  return sum;
}

static uint64_t word(void) { return (uint64_t)rand() << 33 ^ (uint64_t)rand() << 11 ^ rand(); }

int main(int argc, char** argv) {
  const int items[8] = {3, 1, 4, 1, 5, 9, 2, 6};
  for (int round = argc > 1 ? atoi(argv[1]) : 0; round > 0; round--) {
    struct gauge gauge = {rand() % 100, (unsigned char)rand()};
    mix(word(), word());
    nudge((int8_t)rand(), (uint8_t)rand());
    drain(rand() % 4 == 0 ? NULL : &gauge, rand() % 100);
    skip(items, rand() % 4, rand() % 4);
    area(rand() % 999, rand() % 999);
    half(rand());
    total(items, rand() % 5);
  }
  return 0;
}
