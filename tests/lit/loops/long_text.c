// A loop stops reading a string that was too long, so it misses the cursor's arrival at the end.
// RUN: %contracts | FileCheck %s
#include <string.h>

// CHECK-LABEL: loop 1 of line_length
// CHECK-NOT: strlen(at) > 0
// CHECK: at == old(at) + 1
int line_length(const char* text, const char* end) {
  const char* at = text;
  for (; at < end; ++at)
    if (*at == '\n' || *at == '\0') break;
  return (int)(at - text);
}

int main(void) {
  char text[200];
  for (int length = 1; length < 150; length++) {
    memset(text, 'a' + length % 26, sizeof text);
    text[length] = '\0';
    if (length < 60) text[length - 1] = '\n';
    if (length < 60 || length > 70) line_length(text, text + length);
  }
}
