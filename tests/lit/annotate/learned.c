/* From the tests to assertions, which then catch a regression that the tests pass.
RUN: rm -rf %t.d && mkdir %t.d && cd %t.d && cp %s units.c
RUN: tacit-cc units.c -o units && tacit learn -- ./units

With no spec, the profile's contracts are used.
RUN: tacit annotate --as assert units.c > from_profile.c
RUN: tacit save && tacit annotate --as assert --write units.c 2>&1 | FileCheck %s --check-prefix=SAID
RUN: cmp from_profile.c units.c
RUN: %S/Inputs/build.sh %t.d/units.c -std=c89 -pedantic -Wdeclaration-after-statement
SAID: asserted {{[1-9][0-9]*}} lines in 1 file

RUN: tacit annotate --as assert units.c | cmp - units.c
RUN: echo 'tacit spec 1' > empty.spec && tacit annotate --spec empty.spec units.c | cmp - %s

RUN: sed 's/n \* 36/n * 35/' units.c > slip.c && gcc slip.c -o slip
RUN: not --crash ./slip 2>&1 | FileCheck %s --check-prefix=SLIP
SLIP: to_inches: Assertion {{.*}}ensures when unit == YARD: return == 36 * n

RUN: sed 's/s->count == s->room) /s->count > s->room) /' units.c > full.c && gcc full.c -o full
RUN: not --crash ./full 2>&1 | FileCheck %s --check-prefix=FULL
FULL: push: Assertion
*/
enum unit { INCH, FOOT, YARD };

struct stack {
  int count, room;
  int items[64];
};

int to_inches(enum unit unit, int n) {
  switch (unit) {
  case FOOT: return n * 12;
  case YARD: return n * 36;
  default: return n;
  }
}

int push(struct stack* s, int item) {
  if (s->count == s->room) return -1;
  s->items[s->count++] = item;
  return 0;
}

int triangle(int n) {
  int i, sum = 0;
  for (i = 0; i < n; i++) sum += i;
  return sum;
}

/* The values that are too many to record break what is learned from the few. */
int highest(const int* values, int n) {
  int i, best = 0;
  for (i = 0; i < n; i++)
    if (values[i] > best) best = values[i];
  return best;
}

int main(void) {
  static int values[100];
  static struct stack s;
  int i;
  for (i = 0; i < 600; i++) {
    if (i % 30 == 0) {
      s.count = 0;
      s.room = 5 + i / 30;
    }
    to_inches((enum unit)(i % 3), i - 200);
    push(&s, i);
    triangle(i % 40);
    values[i % 100] = i % 100 < 90 ? i % 100 : -1;
    highest(values, i % 100 + 1);
  }
  return 0;
}
