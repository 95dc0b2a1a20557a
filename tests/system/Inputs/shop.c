// A small library and its test, for checks to be run on edited copies.
#include <stdio.h>
#include <stdlib.h>

enum grade { LOW, MIDDLE, HIGH };

struct stack {
  int size;
  int capacity;
  int items[8];
};

static int sales;

int clamp(int value, int low, int high) {
  if (value < low) return low;
  if (value > high) return high;
  return value;
}

enum grade grade_of(int score) {
  if (score >= 80) return HIGH;
  if (score >= 50) return MIDDLE;
  return LOW;
}

int bonus(enum grade grade, int pay) {
  switch (grade) {
  case HIGH: return pay * 2;
  case MIDDLE: return pay + 10;
  default: return 0;
  }
}

int push(struct stack* s, int item) {
  if (s->size == s->capacity) return -1;
  s->items[s->size] = item;
  s->size++;
  return 0;
}

int pop(struct stack* s, int* item) {
  if (s->size == 0) return 0;
  s->size--;
  *item = s->items[s->size];
  return 1;
}

int sell(int count, int price) {
  sales += count;
  return count * price;
}

void order(int* a, int* b) {
  if (*a > *b) {
    int kept = *a;
    *a = *b;
    *b = kept;
  }
}

int total(const int* prices, int n) {
  int sum = 0;
  for (int i = 0; i < n; i++) sum += prices[i];
  return sum;
}

int digits(unsigned number) {
  int count = 1;
  while (number >= 10) {
    number /= 10;
    count++;
  }
  return count;
}

int shipping(int weight, int express) {
  int units = clamp(weight, 1, 30);
  if (express && weight > 0) return units + 25;
  return units + 5;
}

static int between(int low, int high) { return low + rand() % (high - low + 1); }

static long exercise(struct stack* s) {
  int prices[6] = {between(1, 99), between(1, 99), between(1, 99), between(1, 99), 5, 7};
  int a = between(-50, 50), b = between(-50, 50), item = -1;
  order(&a, &b);
  long seen = clamp(between(-70, 70), a, b);
  seen += bonus(grade_of(between(0, 100)), between(0, 999));
  seen += between(0, 1) ? push(s, between(0, 999)) : pop(s, &item);
  seen += sell(between(0, 9), between(1, 99));
  seen += total(prices, between(0, 6));
  seen += digits(between(0, 1 << between(1, 20)));
  seen += shipping(between(-5, 40), between(0, 1));
  return seen + item;
}

int main(void) {
  struct stack small = {0, 3, {0}}, large = {0, 8, {0}};
  for (int round = 0; round < 600; round++) printf("%ld\n", exercise(round % 3 ? &large : &small));
  printf("%d\n", sales);
}
