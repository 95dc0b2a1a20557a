#include <stdio.h>

int scale(int x);

int main(void) {
  long sum = 0;
  for (int i = 0; i < 100; i++) sum += scale(i * 37 % 101 - 50);
  printf("%ld\n", sum);
  return 0;
}
