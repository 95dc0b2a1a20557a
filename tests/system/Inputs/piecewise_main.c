// Usage: piecewise SEED CALLS. For each call of each function, prints its number, the entry
// state, the exit state and the path.
#include "piecewise.h"

#include <stdio.h>
#include <stdlib.h>

int g, h;
static unsigned long path;

int mark(int step) {
  path = path * 8 + (unsigned long)step;
  return step;
}

// Small values reach the equalities and the cases; large ones have no edge that looks like a bound.
static int anyValue(void) {
  int range = rand() % 2 ? 3 : 1 << rand() % 14;
  return rand() % (2 * range + 1) - range;
}

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  srand((unsigned)atoi(argv[1]));
  for (int f = 0; functions[f]; f++) {
    for (int calls = atoi(argv[2]); calls > 0; calls--) {
      int a = anyValue(), b = anyValue(), c = anyValue(), cell = anyValue();
      struct pair s = {anyValue(), anyValue()};
      g = anyValue();
      h = anyValue();
      path = 1;
      printf("%d %d %d %d %d %d %d %d %d ", f, a, b, c, g, h, cell, s.x, s.y);
      int result = functions[f](a, b, c, &cell, &s);
      printf("%d %d %d %d %d %d %lu\n", g, h, cell, s.x, s.y, result, path);
    }
  }
  return 0;
}
