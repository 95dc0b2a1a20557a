// The shared memory is the user's alone, and a program that writes all over it harms nothing else.
// RUN: tacit-cc -O2 %s -o %t.exe
// RUN: tacit learn %profile --fresh -- %t.exe 0 | FileCheck %s --check-prefix=PRIVATE
// PRIVATE: mode 600, 0 names
//
// The program may well crash itself. Any status but that of failing runs would be tacit's.
// RUN: seq -f '%t.exe %%g' 40 > %t.runs
// RUN: echo 'exit 1' >> %t.runs
// RUN: { tacit learn %profile --timeout 5 --each %t.runs; echo "status $?"; } | FileCheck %s
// CHECK: status 1
// RUN: tacit show %profile mix | FileCheck %s --check-prefix=OPENS
// OPENS: long mix(
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

enum { PAGE = 4096, MOST_PAGES = 4096 };

static char* used[MOST_PAGES];
static int usedCount;

long mix(long x, const char* text) { return x % 3 == 0 ? x + text[0] : 2 * x; }

static void work(void) {
  static volatile long sink;
  for (long i = 0; i < 10000; i++) sink = mix(i, "text");
}

// With as few loops as can be, since each iteration here is a row too.
static void findPagesInUse(void) {
  char line[512], *start = NULL, *end = NULL;
  FILE* maps = fopen("/proc/self/maps", "r");
  while (fgets(line, sizeof line, maps))
    if (strstr(line, "tacit-arena")) sscanf(line, "%p-%p", (void**)&start, (void**)&end);
  size_t pages = (end - start) / PAGE;
  unsigned char* present = calloc(pages, 1);
  mincore(start, end - start, present);
  for (unsigned char* at = present; usedCount < MOST_PAGES; at++) {
    if (!(at = memchr(at, 1, present + pages - at))) break;
    used[usedCount++] = start + (at - present) * PAGE;
  }
}

int main(int argc, char** argv) {
  int seed = atoi(argv[1]);
  work();
  if (seed == 0) {
    struct stat file;
    stat(strchr(getenv("TACIT_ARENA"), '/'), &file);
    printf("mode %o, %d names\n", file.st_mode & 0777, (int)file.st_nlink);
    return 0;
  }
  findPagesInUse();
  srand(seed);
  for (int i = 0; i < seed * seed; i++) used[rand() % usedCount][rand() % PAGE] = (char)rand();
  work();
}
