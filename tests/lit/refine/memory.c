// Inputs are built of strings, lists, records and globals, and may alias each other.
// RUN: rm -rf %t.profile && tacit-cc -O2 %s -o %t && tacit learn %profile -- %t
// DEFINE: %{refine} = tacit refine %profile %t --time-limit 600 --loop-bound 4 --tests %t.tests.c
// DEFINE: %{inputs} = FileCheck %s --input-file %t.tests.c --check-prefix
// DEFINE: %{replay} = %clang -w %t.tests.c -o %t.tests && %t.tests
// RUN: %{refine} --entry opens && %{inputs}=OPENS && %{replay}
// RUN: tacit why %profile opens 'return == 0' | grep falsified
// RUN: %{refine} --entry third && %{inputs}=THIRD && %{replay}
// RUN: tacit why %profile third 'return == 0' | grep falsified
// RUN: %{refine} --entry passed && %{inputs}=PASSED && %{replay}
// RUN: tacit why %profile passed 'return == 0' | grep falsified
// RUN: %{refine} --entry fill --assume-no-aliases | FileCheck %s --check-prefix=APART
// RUN: %{refine} --entry fill | FileCheck %s --check-prefix=FILL && %{replay}
// RUN: %{refine} --entry room | FileCheck %s --check-prefix=ROOM && %{replay}
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

struct node { int value; struct node* next; };
struct small { short a; bool b; float c; };
struct large { long cells[5]; };
static int limits[4];

// OPENS: memcpy((void *)word, "open sesame", 11);
static int compare(const char* word) { return strcmp(word, "open sesame") == 0; }
int opens(const char* word) { return compare(word); }

// THIRD: SET(list->next->next->value, 77777);
static int has(const struct node* p, int value) {
  for (int i = 0; i < 2 && p != NULL; i++) p = p->next;
  return p != NULL && p->value == value;
}
int third(const struct node* list) { return has(list, 77777); }

// PASSED: SET((*l).cells[4], 1234567890123);
// PASSED: SET(limits[2], 99);
// PASSED-NEXT: passed(*s, *l, 0.125);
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

// ROOM: proved ensures when end - begin == 300: return == 1
// ROOM: assuming pointers in the input that are subtracted lead into one object
int room(const char* begin, const char* end) {
  if (end - begin == 300) return 1;
  return 0;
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
    sum += room(word, word + rand() % 3);
  }
  return sum;
}
