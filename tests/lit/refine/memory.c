// Inputs are built of strings, lists, records and globals, and may alias each other.
// RUN: rm -rf %t.profile && tacit-cc -O2 %s -o %t && tacit learn %profile -- %t
// DEFINE: %{refine} = tacit refine %profile %t --time-limit 600 --loop-bound 4 --tests %t.tests.c
// DEFINE: %{replay} = %clang -w %t.tests.c -o %t.tests && %t.tests
// RUN: %{refine} --entry opens | FileCheck %s --check-prefix=OPENS && %{replay}
// RUN: %{refine} --entry third | FileCheck %s --check-prefix=THIRD && %{replay}
// RUN: %{refine} --entry passed | FileCheck %s --check-prefix=PASSED && %{replay}
// RUN: %{refine} --entry fill --assume-no-aliases | FileCheck %s --check-prefix=APART
// RUN: %{refine} --entry fill | FileCheck %s --check-prefix=FILL && %{replay}
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

struct node { int value; struct node* next; };
struct small { short a; bool b; float c; };
struct large { long cells[5]; };
static int limits[4];

// OPENS: refuted ensures return == 0
// OPENS-NEXT: word = "open sesame"
static int compare(const char* word) { return strcmp(word, "open sesame") == 0; }
int opens(const char* word) { return compare(word); }

// THIRD: refuted ensures return == 0
// THIRD: list->next->next->value = 77777
static int has(const struct node* p, int value) {
  for (int i = 0; i < 2 && p != NULL; i++) p = p->next;
  return p != NULL && p->value == value;
}
int third(const struct node* list) { return has(list, 77777); }

// PASSED: refuted ensures return == 0
// PASSED: d = 0.125{{.*}}s.a = -300, s.b = true, s.c = 2.5f
// PASSED: 1234567890123
// PASSED: 99
static int matches(struct small s, struct large l, double d) {
  return s.a == -300 && s.b && s.c == 2.5f && l.cells[4] == 1234567890123 && d == 0.125 &&
         limits[2] == 99;
}
int passed(struct small s, struct large l, double d) { return matches(s, l, d); }

// APART: proved ensures *first == 1
// APART: assuming no two pointers in the input lead into one object
// FILL: refuted ensures *first == 1
// FILL-NEXT: second = first
void fill(int* first, int* second) {
  *first = 1;
  *second = 2;
}

int main(void) {
  int sum = 0;
  for (int round = 0; round < 200; round++) {
    char word[] = {'a' + rand() % 26, 'a' + rand() % 26, 0};
    struct node c = {rand() % 99}, b = {rand() % 99, &c}, a = {rand() % 99, &b};
    int x = rand(), y = rand();
    limits[rand() % 4] = rand() % 50;
    sum += opens(word) + third(&a);
    sum += passed((struct small){rand() % 99, rand() % 2, 1}, (struct large){{rand()}}, rand());
    fill(&x, &y);
  }
  return sum;
}
