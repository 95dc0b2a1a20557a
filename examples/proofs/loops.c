#include "proofs.h"

int find(const int* items, int count, int wanted) {
  for (int i = 0; i < count; i++)
    if (items[i] == wanted) return i;
  return -1;
}

int largest(const int* items, int count) {
  int best = items[0];
  for (int i = 1; i < count; i++)
    if (items[i] > best) best = items[i];
  return best;
}

void fill(int* items, int count, int value) {
  for (int i = 0; i < count; i++) items[i] = value;
}

void copy(int* to, const int* from, int count) {
  for (int i = 0; i < count; i++) to[i] = from[i];
}

int multiply(int a, int times) {
  int product = 0;
  for (int i = 0; i < times; i++) product += a;
  return product;
}

int divide(int dividend, int divisor, int* remainder) {
  int quotient = 0;
  int rest = dividend;
  while (rest >= divisor) {
    rest -= divisor;
    quotient++;
  }
  *remainder = rest;
  return quotient;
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
