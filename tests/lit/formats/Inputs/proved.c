#include <stdlib.h>

int halve(int x) { return x < 0 ? 0 : x / 2; }

int main(void) {
  for (int i = 0; i < 100; i++) halve(rand() % 100);
}
