// The program behind the stored profiles and specs. It uses each kind of stored fact.
#include <stdlib.h>

struct stack {
  int count, capacity;
};

int push(struct stack* s) {
  if (s->count >= s->capacity) return -1;
  return s->count++;
}

int largest(const int* values, int n) {
  int best = values[0];
  for (int i = 1; i < n; i++)
    if (values[i] > best) best = values[i];
  return best;
}

int triangle(int n) {
  int sum = 0;
  for (int i = 1; i <= n; i++) sum += i;
  return sum;
}

int main(void) {
  for (int round = 0; round < 100; round++) {
    struct stack s = {0, 1 + rand() % 20};
    for (int left = rand() % 30; left > 0; left--) push(&s);
    int values[10];
    for (int i = 0; i < 10; i++) values[i] = rand() % 1000 - 500;
    largest(values, 1 + rand() % 10);
    triangle(rand() % 40);
  }
}
