// The loop's `return 0` never runs. Its path has the conditions of the one that returns 1, so it
// must not widen the guard of `return == 0` over that one.
// RUN: %contracts --show needs_more | FileCheck %s
// RUN: tacit save %profile -o %t.spec
// RUN: tacit check %profile --spec %t.spec -- %t.exe
#include <stdlib.h>

int needs_more(const int *head, const int *tail, int kind) {
  const int *item;
  if (head == tail) return 1;
  if (kind != 2) return 0;
  if (tail - head > 3) return 0;
  for (item = head; item != tail; item++)
    if (*item < 0) return 0;
  return 1;
}

int main(void) {
  int items[20] = {0};
  for (int i = 0; i < 400; i++) {
    const int *head = items + rand() % 10;
    needs_more(head, head + rand() % 8, rand() % 4);
  }
}

// CHECK:      when {{.*}}kind != 2
// CHECK-NEXT:   return == 0
