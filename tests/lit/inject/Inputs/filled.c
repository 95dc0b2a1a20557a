// Each case has memory written by code that keeps no shadow, and prints what it then holds.
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct record {
  int number;
  char text[6000];
};

static void scan(const char* text, const char* format, ...) {
  va_list places;
  va_start(places, format);
  vsscanf(text, format, places);
  va_end(places);
}

int main(int argc, char** argv) {
  static char word[6000];
  struct record* record = malloc(sizeof *record);
  record->number = 1;
  memset(record->text, '.', sizeof record->text);
  int at = 4;
  int* volatile error = &errno;
  *error = 0;
  FILE* file = NULL;
  switch (argv[argc - 1][0]) {
  case 'f':
    file = tmpfile();
    fputs("abcde", file);
    rewind(file);
    fread(record->text, 8, 1, file);
    break;
  case 'z': snprintf(record->text, 16, "ab%cde", argc - 2); break;
  case 'n': printf("12%n ", &record->number); break;
  case 'a': __asm__ volatile("incl %0" : "+m"(record->number)); break;
  case 'v': scan("2", "%d", &record->number); break;
  case 'e':
    close(-1);
    record->number = *error == EBADF ? 2 : 0;
    break;
  case 's':
    memset(word, 'e', sizeof word - 1);
    sscanf(word, "%s", record->text);
    at = 5000;
    break;
#ifdef BY_POINTER
  case 'p': {
    void* (*volatile copy)(void*, const void*, size_t) = memcpy;
    copy(record, &argc, sizeof argc);
    break;
  }
#endif
  }
  printf("%s: %d %c\n", argv[argc - 1], record->number, record->text[at]);
}
