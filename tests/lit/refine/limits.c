// What a proof must not pass over, and what it says that it assumed.
// RUN: rm -rf %t.profile && tacit-cc -O0 %s -o %t && tacit learn %profile -- %t
// DEFINE: %{refine} = tacit refine %profile %t --time-limit 600 --loop-bound 4 --tests %t.tests.c
// RUN: %{refine} --entry put | FileCheck %s --check-prefix=PUT
// RUN: %{refine} --entry shout | FileCheck %s --check-prefix=SHOUT
// RUN: %{refine} --entry has_room | FileCheck %s --check-prefix=ROOM
// RUN: %{refine} --entry blanks | FileCheck %s --check-prefix=BLANKS
// RUN: %clang -w %t.tests.c -o %t.tests && %t.tests
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

// <math.h> has a function of this name, so the file of tests must do without that header.
int y1;

struct row {
  int count, items[4], guard;
};

// PUT: indexes an array in a struct beyond its end
void put(struct row* row, int value) {
  if (row->count >= 0 && row->count <= 4) row->items[row->count] = value;
}

// SHOUT: printing leaves errno alone
int shout(int letter) {
  errno = 0;
  fputc(letter, stderr);
  return errno == 0 ? 7 : 8;
}

// ROOM: pointers in the input that are ordered lead into one object
int has_room(const char* begin, const char* end) {
  if (begin < end) return 1;
  return 0;
}

// BLANKS: proved {{ *}}step at == old(at) + 1
int blanks(const char* at, const char* end) {
  int count = 0;
  for (; at < end; at++)
    if (*at == ' ') count++;
  return count;
}

int main(void) {
  char text[4] = "a b";
  for (int round = 0; round < 200; round++) {
    blanks(text, text + round % 5);
    struct row row = {rand() % 5 - 1};
    put(&row, rand());
    shout('a' + rand() % 26);
    y1 += has_room(text + rand() % 4, text + rand() % 4);
  }
}
