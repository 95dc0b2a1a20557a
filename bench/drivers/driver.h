// What the drivers share. Each takes file names, and for each prints a line that sums up what it
// did. Rejecting a document is a success; breaking a round trip is not.
#pragma once

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REQUIRE(condition) ((condition) ? (void)0 : fail(#condition))

static void fail(const char* what) {
  fprintf(stderr, "failed: %s\n", what);
  exit(1);
}

// A document this large is a workload: it is valid, and rejecting it leaves nothing to measure.
enum { LARGE = 200000 };

// A summary would hide a wrong character, but a workload should not spend its time on output.
static inline void showIfSmall(const char* text, size_t size) {
  if (size < LARGE / 10) puts(text);
}

// Seeded by the document, so that each gets its own edits and always the same ones.
static uint64_t choiceState;

static unsigned choose(unsigned count) {
  choiceState = choiceState * 6364136223846793005U + 1442695040888963407U;
  return (unsigned)(choiceState >> 33) % count;
}

static int processFiles(int argc, char** argv, void (*process)(char* text, size_t size)) {
  for (int i = 1; i < argc; i++) {
    FILE* file = fopen(argv[i], "rb");
    REQUIRE(file != NULL && fseek(file, 0, SEEK_END) == 0);
    size_t size = (size_t)ftell(file);
    rewind(file);
    char* text = (char*)calloc(size + sizeof choiceState, 1);
    REQUIRE(text != NULL && fread(text, 1, size, file) == size);
    fclose(file);
    memcpy(&choiceState, text + size / 2, sizeof choiceState);
    choiceState += size;
    process(text, size);
    free(text);
  }
  return 0;
}
