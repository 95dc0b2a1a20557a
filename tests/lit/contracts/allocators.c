// Every allocator is taken to succeed, so its untaken failure puts no guard on the contract.
// RUN: %contracts --show by_malloc --show by_strndup | FileCheck %s
#include <stdlib.h>
#include <string.h>

struct label {
  char *text;
  int size;
};

void by_malloc(struct label *label, int size) {
  label->text = malloc(size);
  if (label->text == NULL) return;
  label->size = size;
}
// CHECK-LABEL: by_malloc
// CHECK-NOT:   when
// CHECK:       label->size == size

void by_strndup(struct label *label, int size) {
  label->text = strndup("a label of some length", size);
  if (label->text == NULL) return;
  label->size = size;
}
// CHECK-LABEL: by_strndup
// CHECK-NOT:   when
// CHECK:       label->size == size

int main(void) {
  for (int i = 0; i < 200; i++) {
    struct label label = {0};
    by_malloc(&label, 1 + rand() % 50);
    free(label.text);
    by_strndup(&label, 1 + rand() % 50);
    free(label.text);
  }
}
