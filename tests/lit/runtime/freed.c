// Nothing is said of memory that the call frees, although it still reads well.
// RUN: %contracts -O2 --show release through_pointer keep outlast release_last --all | FileCheck %s
// RUN: %contracts -O1 -fsanitize=address --show release through_pointer keep outlast release_last --all | FileCheck %s
#include <stdlib.h>

struct item {
  long padding[4], key;
};

void (*volatile deallocate)(void*) = free;

// CHECK-LABEL: keep(
// CHECK: item->key == old(item->key) + 7
void keep(struct item* item) { item->key += 7; }

// CHECK-LABEL: release(
// CHECK-NOT: ensures{{.*}}key
void release(struct item* item) {
  keep(item);
  free(item);
}

// CHECK-LABEL: through_pointer(
// CHECK-NOT: ensures{{.*}}key
void through_pointer(struct item* item) {
  item->key += 7;
  deallocate(item);
}

// A block this large lies in every class of addresses, so each of the loop's reads is looked up.
static void* volatile large;

// CHECK-LABEL: outlast(
// CHECK: ensures{{.*}}item->key == old(item->key) + 3
void outlast(struct item* item) {
  free(large = malloc(2 << 20));
  for (int i = 0; i < 3; i++) item->key++, deallocate(NULL);
}

// CHECK-LABEL: release_last(
// CHECK-NOT: ensures{{.*}}key
void release_last(struct item* item) {
  item->key += 7;
  outlast(item);
  free(item);
}

int main(void) {
  for (int i = 0; i < 200; i++) {
    struct item* item = calloc(1, sizeof *item);
    item->key = i * 37 % 101;
    (i % 3 == 0 ? release : i % 3 == 1 ? through_pointer : release_last)(item);
  }
}
