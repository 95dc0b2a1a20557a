// A spec has only lines that its own runs put to the test, and those include the hard ones.
// RUN: %learn
// RUN: rm -f %t.spec && tacit save %profile -o %t.spec
// RUN: FileCheck %s < %t.spec
// RUN: tacit-cc %s -o %t.same && tacit check --strict --spec %t.spec -- %t.same
// RUN: tacit diff %t.spec %t.profile
#include <stdlib.h>
#include <string.h>

typedef unsigned char byte;

struct buffer {
  size_t size, used;
  char* data;
};

static void reserve(struct buffer* b, size_t more) {
  if (b->used + more >= b->size) b->data = realloc(b->data, b->size = 2 * (b->used + more) + 1);
}

// CHECK-LABEL: function append
// CHECK: ] == '\0'
void append(struct buffer* b, const char* text, size_t length) {
  reserve(b, length);
  memcpy(b->data + b->used, text, length);
  b->used += length;
  b->data[b->used] = 0;
}

static byte* skip(const void* start, int count) { return (byte*)start + count % 7; }

// CHECK-LABEL: function behind
// CHECK: return == (byte *)(source + count) - $skip
long behind(const char* source, int count) {
  const byte* end = (const byte*)source + count;
  return end - skip(source, count);
}

struct detector {
  const char* found;
};

int isWide(struct detector* d, int bytes) {
  if (bytes > 2) d->found = "UTF-32";
  return d->found != NULL;
}

int main(void) {
  for (int round = 0; round < 50; round++) {
    struct buffer b = {0};
    for (int i = 0; i < 20; i++) append(&b, "abcdefghij", rand() % 10);
    behind(b.data, rand() % 9);
    struct detector d = {0};
    for (int i = 0; i < 3; i++) isWide(&d, rand() % 4);
    free(b.data);
  }
}
