// Where skip() moves nothing, `*at` is `*text`. A detail's guard on it is then still no excuse.
// RUN: rm -rf %t && mkdir %t && cd %t && tacit-cc %s -o scan
// RUN: tacit learn -- ./scan && tacit save && FileCheck %s < tacit.spec
// RUN: sed -i '/^function scan/a\  ensures when *text == 55: return == 0' tacit.spec
// RUN: tacit check -- ./scan
// CHECK: when {{.*}}$at{{.*}}: called("note"
#include <stdio.h>

static int notes;
static void note(int what) { notes += what; }

static void skip(const char** at) {
  while (**at == ' ') ++*at;
}

int scan(const char* text, int skips) {
  const char* at = text;
  if (skips) skip(&at);
  if (*at == '0') {
    note(1);
    return 1;
  }
  return 0;
}

int main(void) {
  static const char* const texts[] = {"0", "+1", " 0", "  0", "00", " 01", "7", "-0"};
  for (int i = 0; i < 64; i++) scan(texts[i % 8], i / 8 % 2);
  printf("%d\n", notes);
}
