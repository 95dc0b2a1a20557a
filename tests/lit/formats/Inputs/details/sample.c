// The program behind the stored spec. It has each kind of detail.
#include <stdio.h>
#include <stdlib.h>

int report(FILE* out, const int* values, int n, int wanted) {
  char digits[2];
  for (int i = 0; i < n; i++) {
    if (values[i] != wanted) continue;
    digits[0] = '0' + i;
    digits[1] = 0;
    fputs(digits, out);
    return 1;
  }
  return 0;
}

int main(void) {
  FILE* out = fopen("/dev/null", "w");
  const int values[] = {3, 1, 4, 1, 5, 9, 2, 6};
  for (int round = 0; round < 200; round++) report(out, values, rand() % 9, rand() % 10);
}
