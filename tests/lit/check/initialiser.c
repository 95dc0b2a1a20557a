// What a struct held before a function cleared it is no sample of its type's invariant.
// RUN: %learn -O0 -DRUBBISH=0
// RUN: rm -f %t.spec && tacit save %profile -o %t.spec
// RUN: FileCheck %s < %t.spec
// RUN: tacit-cc -DRUBBISH=-1 %s -o %t.other && tacit check --spec %t.spec -- %t.other
#include <stdlib.h>
#include <string.h>

// CHECK: invariant this->count >= 0
struct tally {
  int count;
};

void tally_start(struct tally* t) { memset(t, 0, sizeof *t); }
void tally_add(struct tally* t, int more) { t->count += more; }

int main(void) {
  for (int round = 0; round < 200; round++) {
    struct tally t = {RUBBISH};
    tally_start(&t);
    for (int left = rand() % 9; left > 0; left--) tally_add(&t, rand() % 50);
  }
}
