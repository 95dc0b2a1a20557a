#include <stdlib.h>

int price(int count, int unit);

int main(int argc, char** argv) {
  int count = atoi(argv[1]), unit = atoi(argv[2]);
  int wanted = count * unit - (count >= 10 ? count * unit / 10 : 0) + (count + 11) / 12 * 3;
  if (price(count, unit) != wanted) return 1;
  return 0;
}
