// Functions whose learned contracts Frama-C proves. docs/proving.md has the commands.
#ifndef PROOFS_H
#define PROOFS_H

#include <stdbool.h>

enum unit { INCH, FOOT, YARD };
enum { STACK_CAPACITY = 8 };

struct account {
  int balance;
};

struct stack {
  int items[STACK_CAPACITY];
  int top;
};

int clamp(int value, int low, int high);
int distance(int a, int b);
int median(int a, int b, int c);
int to_inches(enum unit unit, int length);
unsigned saturating_add(unsigned a, unsigned b);
void order(int* low, int* high);
bool withdraw(struct account* account, int amount);
bool push(struct stack* stack, int value);
int percent(int value);

int find(const int* items, int count, int wanted);
int count_positive(const int* items, int count);
void fill(int* items, int count, int value);
int multiply(int a, int times);
int triangle(int n);

#endif
