// Calls each function on random arguments.
#include "proofs.h"

#include <stdlib.h>

enum { LONGEST = 12 };

static int between(int low, int high) { return low + rand() % (high - low + 1); }

static void exercise_scalars(void) {
  int a = between(-200, 200);
  int b = between(-200, 200);
  clamp(a, b, b + between(0, 150));
  distance(a, b);
  median(a, b, between(-200, 200));
  to_inches((enum unit)between(INCH, YARD), a);
  saturating_add(2U * (unsigned)rand() + (unsigned)between(0, 1),
                 2U * (unsigned)rand() + (unsigned)between(0, 1));
  percent(a);
  order(&a, &b);
  struct account account = {between(0, 100)};
  withdraw(&account, between(1, 100));
  struct stack stack = {{0}, 0};
  for (int pushes = between(0, STACK_CAPACITY + 3); pushes > 0; pushes--)
    push(&stack, between(-99, 99));
}

static void exercise_loops(void) {
  int items[LONGEST];
  for (int i = 0; i < LONGEST; i++) items[i] = between(-20, 20);
  find(items, between(0, LONGEST), between(-20, 20));
  count_positive(items, between(0, LONGEST));
  fill(items, between(0, LONGEST), between(-99, 99));
  multiply(between(-50, 50), between(0, 30));
  triangle(between(0, 40));
}

int main(void) {
  for (int round = 0; round < 1000; round++) {
    exercise_scalars();
    exercise_loops();
  }
  return 0;
}
