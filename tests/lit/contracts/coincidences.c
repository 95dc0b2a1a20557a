// What only happened to be so in the runs is not stated.
// RUN: %contracts -O2 > %t.shown
// RUN: FileCheck %s < %t.shown
// RUN: tacit save %profile -o %t.spec
// RUN: tacit check --spec %t.spec -- %t.exe
#include <stdio.h>
#include <stdlib.h>

struct bits {
  int used;
};

// `used` ends as it began only because the runs skip whole bytes.
int skip(struct bits* b, int count) {
  const int bytes = (count + b->used) / 8;
  b->used = (count + b->used) & 7;
  return bytes;
}
// CHECK-LABEL: int skip(
// CHECK:         return == (count + old(b->used)) / 8

struct node {
  struct node* next;
  long key;
};

struct node* make(long key) { return calloc(1, sizeof(struct node) + (key & 1)); }

// Each block lies the same distance after the last.
struct node* extend(struct node* last, long key) {
  last->next = make(key);
  last->next->key = key;
  return last->next;
}

const char* label(int known) {
  const char* name = NULL;
  if (known > 3) name = "many";
  if (name != NULL) return name;
  return "few";
}
// CHECK-LABEL: const char *label(
// CHECK-NOT:     "many" != NULL

struct packet {
  int flag;
};

static int fill(struct packet* out, int available) {
  if (available % 5 == 0) return 0;
  out->flag = available & 256;
  return 1;
}

// The packet is left as it was found when there is none.
int peek(struct packet* out, int available) { return fill(out, available); }
// CHECK-LABEL: int peek(
// CHECK-NOT:     out->flag == 256

// The few samples that are short enough to record say nothing of the rest.
void fill_up(int* out, int count) {
  for (int j = 0; j < count; j++) out[j] = j < 70 ? 2 * j : -j;
}
// CHECK-LABEL: void fill_up(
// CHECK-NOT:     forall

struct store {
  int size, used;
};

static void reserve(struct store* s, int more) {
  if (s->size == 0) s->size = 2048;
  while (s->used + more > s->size) s->size *= 2;
}

// No run needs more than the first size.
void add(struct store* s, int more) {
  reserve(s, more);
  s->used += more;
}
// CHECK-LABEL: void add(
// CHECK-NOT:     2048

// The runs use stores of two sizes.
int room(const struct store* s) { return s->size - s->used; }
// CHECK-LABEL: int room(
// CHECK-NOT:     640

int weigh(int count, int twice) {
  int sum = 0;
  for (int i = 0; i < count; i++) sum += twice ? 2 * i : i;
  return sum;
}
// CHECK-LABEL: int weigh(
// CHECK-NOT:     requires{{.*}}twice
// CHECK-LABEL: loop 1 of weigh
// CHECK-LABEL: loop 2 of main
// CHECK-NOT:     old(last) +

int main(void) {
  int sum = 0;
  for (int i = 0; i < 60; i++) sum += skip(&(struct bits){i % 8}, 8 * i);
  struct node* last = make(0);
  for (int i = 0; i < 100; i++) last = extend(last, rand());
  struct packet packet = {0};
  for (int i = 0; i < 300; i++) sum += peek(&packet, rand()) + *label(rand() % 8);
  static int data[400];
  for (int count = 0; count < 400; count += 3) fill_up(data, count);
  for (int i = 0; i < 200; i++) {
    struct store store = {0, 0};
    add(&store, i);
    add(&store, rand() % 100);
    sum += weigh(i % 40, 0) + room(&(struct store){i % 3 ? 640 : 480, i});
  }
  printf("%d\n", sum);
}
