// Writes through pointers that were themselves read from the heap.
// RUN: %contracts -O2 --show del_ele | FileCheck %s
#include <stdio.h>
#include <stdlib.h>

typedef struct Element {
  struct Element *next, *prev;
  int value;
} Element;

typedef struct {
  Element *first, *last;
  int count;
} List;

List* del_ele(List* d_list, Element* d_ele) {
  if (!d_list || !d_ele) return NULL;
  if (d_ele->next)
    d_ele->next->prev = d_ele->prev;
  else
    d_list->last = d_ele->prev;
  if (d_ele->prev)
    d_ele->prev->next = d_ele->next;
  else
    d_list->first = d_ele->next;
  d_list->count--;
  return d_list;
}

int main(void) {
  long left = 0;
  for (int round = 0; round < 300; round++) {
    Element items[12];
    const int size = 1 + rand() % 12;
    for (int i = 0; i < size; i++)
      items[i] = (Element){i + 1 < size ? &items[i + 1] : NULL, i ? &items[i - 1] : NULL, rand()};
    List list = {items, &items[size - 1], size};
    del_ele(round % 17 ? &list : NULL, round % 13 ? &items[rand() % size] : NULL);
    left += list.count;
  }
  printf("%ld\n", left);
}

// CHECK:      when d_list != NULL && d_ele != NULL
// CHECK:        d_list->count == old(d_list->count) - 1
// CHECK:      when d_list == NULL || d_ele == NULL
// CHECK-NEXT:   return == NULL
// CHECK:      when d_list != NULL && d_ele != NULL && d_ele->next != NULL
// CHECK-NEXT:   d_ele->next->prev == d_ele->prev
// CHECK:      when d_list != NULL && d_ele != NULL && d_ele->prev != NULL
// CHECK-NEXT:   d_ele->prev->next == d_ele->next
// CHECK-NOT:  return->
