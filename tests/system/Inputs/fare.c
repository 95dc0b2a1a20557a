// Usage: fare AGE KILOMETRES PEAK. Fails when both discounts apply, as the fare is then negative.
#include <stdlib.h>

static int fare(int age, int kilometres, int peak) {
  int cents = 100 + (5 * kilometres);
  if (age < 16) cents -= 90;
  if (!peak) cents -= 70;
  return cents;
}

int main(int argc, char** argv) {
  return argc != 4 || fare(atoi(argv[1]), atoi(argv[2]), atoi(argv[3])) < 0;
}
