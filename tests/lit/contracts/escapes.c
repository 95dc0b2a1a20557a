// Reads through a pointer and an index that the function itself advances.
// RUN: %contracts -O2 --show esc | FileCheck %s
#include <stdio.h>
#include <stdlib.h>

char esc(const char* s, int* i) {
  if (s[*i] != '@') return s[*i];
  if (s[*i + 1] == '\0') return '@';
  *i += 1;
  if (s[*i] == 'n') return '\n';
  if (s[*i] == 't') return '\t';
  return s[*i];
}

int main(void) {
  static const char letters[] = "@@@@ntabcxyz";
  long sum = 0;
  for (int round = 0; round < 300; round++) {
    char text[12] = "";
    for (int at = rand() % 11; at >= 0; at--) text[at] = letters[rand() % 12];
    for (int i = 0; text[i] != '\0'; i++) sum += esc(text, &i);
  }
  printf("%ld\n", sum);
}

// CHECK:      when s[*i] == '@' && s[*i + 1] != '\0' && s[*i + 1] != 'n' && s[*i + 1] != 't'
// CHECK-NEXT:   return == old(s[*i + 1])
// CHECK-NEXT: when s[*i] == '@' && s[*i + 1] != '\0'
// CHECK-NEXT:   *i == old(*i) + 1
// CHECK-NEXT: when s[*i] != '@' || s[*i + 1] == '\0'
// CHECK-NEXT:   return == s[*i], *i unchanged
// CHECK-NEXT: when s[*i] == '@' && s[*i + 1] == 'n'
// CHECK-NEXT:   return == '\n'
// CHECK-NEXT: when s[*i] == '@' && s[*i + 1] == 't'
// CHECK-NEXT:   return == '\t'
// CHECK-NEXT: return and *i on every path seen
