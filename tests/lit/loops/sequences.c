// Arrays, strings and lists are recorded where the code walks them, and only where they hold data.
// RUN: %contracts -O0 | FileCheck %s

#include <stdio.h>
#include <stdlib.h>

// CHECK-LABEL: sort(
// CHECK-DAG: ensures forall(k, 0, n - 1, a[k] <= a[k + 1])
// CHECK-LABEL: loop 1 of sort
// CHECK-DAG: forall(k, 0, i - 1, a[k] <= a[k + 1])
// CHECK-DAG: forall(k, i, n, a[k] == old(a[k]))
void sort(int* a, int n) {
  for (int i = 1; i < n; i++) {
    int item = a[i], j = i;
    for (; j > 0 && a[j - 1] > item; j--) a[j] = a[j - 1];
    a[j] = item;
  }
}

// CHECK-LABEL: copy(
// CHECK-DAG: forall(k, 0, n, from[k] == to[k])
// CHECK-LABEL: loop 1 of copy
// CHECK-DAG: forall(k, 0, i, to[k] == from[k])
void copy(float* to, const float* from, size_t n) {
  for (size_t i = 0; i < n; i++) to[i] = from[i];
}

// CHECK-LABEL: find(
// CHECK-DAG: ensures forall(k, 0, n, a[k] != v)
// CHECK-DAG: a[return] == v
// CHECK-DAG: a went unchecked in 1 sample
int find(const short* a, int n, short v) {
  for (int i = 0; i < n; i++)
    if (a[i] == v) return i;
  return -1;
}

// CHECK-LABEL: loop 1 of word_length
// CHECK-DAG: i <= strlen(s)
// CHECK-DAG: forall(k, 0, i, s[k] != ' ')
size_t word_length(const char* s) {
  size_t i = 0;
  while (s[i] != '\0' && s[i] != ' ') i++;
  return i;
}



struct node {
  struct node* next;
  int value;
};

// CHECK-LABEL: largest(
// CHECK-DAG: forall(k, 0, len(head), head[k].value <= return)
// CHECK-DAG: exists(k, 0, len(head), head[k].value == return)
int largest(const struct node* head, int most_steps) {
  int best = head->value;
  for (const struct node* p = head; p != NULL && most_steps-- > 0; p = p->next)
    if (p->value > best) best = p->value;
  return best;
}

static int below(int limit) {
  static unsigned long state = 1;
  state = state * 6364136223846793005UL + 1442695040888963407UL;
  return (int)((state >> 33) % limit);
}

int main(void) {
  long sum = 0;
  for (int round = 0; round < 200; round++) {
    int n = 1 + below(10), numbers[10];
    short shorts[10];
    float reals[10], *room = malloc(n * sizeof(float));
    char text[11] = "";
    struct node nodes[10];
    for (int i = 0; i < n; i++) {
      reals[i] = (shorts[i] = numbers[i] = below(20) - 10) / 3.0f;
      text[i] = "abc \t"[below(5)];
      nodes[i] = (struct node){i + 1 < n ? &nodes[i + 1] : NULL, numbers[i]};
    }
    sort(numbers, n);
    copy(room, reals, n);
    sum += numbers[0] + (long)room[0] + find(shorts, n, below(20) - 10) + word_length(text);
    sum += largest(nodes, 100);
    free(room);
  }

  // A cycle, and a length that reaches beyond any memory.
  struct node ring = {&ring, 4};
  short one = 7;
  printf("%ld %d %d\n", sum, largest(&ring, 3), find(&one, 1 << 30, 7));
}
