#include "proofs.h"

int find(const int* items, int count, int wanted) {
  for (int i = 0; i < count; i++)
    if (items[i] == wanted) return i;
  return -1;
}

int count_positive(const int* items, int count) {
  int positive = 0;
  for (int i = 0; i < count; i++)
    if (items[i] > 0) positive++;
  return positive;
}

void fill(int* items, int count, int value) {
  for (int i = 0; i < count; i++) items[i] = value;
}

int multiply(int a, int times) {
  int product = 0;
  for (int i = 0; i < times; i++) product += a;
  return product;
}

int triangle(int n) {
  int sum = 0;
  int i = 0;
  while (i < n) {
    i++;
    sum += i;
  }
  return sum;
}
