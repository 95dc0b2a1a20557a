#include "proofs.h"

int clamp(int value, int low, int high) {
  if (value < low) return low;
  if (value > high) return high;
  return value;
}

int distance(int a, int b) { return a > b ? a - b : b - a; }

int median(int a, int b, int c) {
  if (a > b) {
    if (b > c) return b;
    return a > c ? c : a;
  }
  if (a > c) return a;
  return b > c ? c : b;
}

int to_inches(enum unit unit, int length) {
  switch (unit) {
  case FOOT: return 12 * length;
  case YARD: return 36 * length;
  default: return length;
  }
}

unsigned saturating_add(unsigned a, unsigned b) {
  unsigned sum = a + b;
  return sum < a ? 0xffffffffU : sum;
}

void order(int* low, int* high) {
  if (*low > *high) {
    int larger = *low;
    *low = *high;
    *high = larger;
  }
}

int withdrawals;

bool withdraw(struct account* account, int amount) {
  if (amount > account->balance) return false;
  account->balance -= amount;
  withdrawals++;
  return true;
}

bool push(struct stack* stack, int value) {
  if (stack->top == STACK_CAPACITY) return false;
  stack->items[stack->top++] = value;
  return true;
}

int percent(int value) { return clamp(value, 0, 100); }
