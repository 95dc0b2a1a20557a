#include "lender.h"

#include <getopt.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static int by_key(const void* a, const void* b) {
  return ((const struct node*)a)->key - ((const struct node*)b)->key;
}

static int first_of(va_list numbers) { return va_arg(numbers, int); }

static int first(int count, ...) {
  va_list numbers;
  va_start(numbers, count);
  const int number = first_of(numbers);
  va_end(numbers);
  return number;
}

int main(int argc, char** argv) {
  struct node* nodes = calloc(3, sizeof *nodes);
  for (int i = 0; i < 3; i++) nodes[i].key = first(1, 3 - i);
  qsort(nodes, 3, sizeof *nodes, by_key);
  strcpy(nodes->name, "something that is there before");
  sscanf("a_rather_long_word_for_a_field", "%39s", nodes->name);
  const size_t length = strlen(nodes->name);
  printf("%d %d %d |", nodes[0].key, nodes[1].key, nodes[2].key);

  for (time_t when = 0; when < 40000000; when += 35000000) printf(" %d", gmtime(&when)->tm_year);
  char* line = NULL;
  size_t room = 0;
  printf(" |");
  while (getline(&line, &room, stdin) > 0) 
    for (char* word = strtok(line, ",\n"); word != NULL; word = strtok(NULL, ",\n"))
      printf(" %c%zu", word[0], strlen(word));
  printf(" | %.*s |", (int)length, nodes->name);

  nodes[0].next = &nodes[2];
  const struct option options[] = {{"eight", no_argument, &nodes[2].key, 8}, {0}};
  const char mode = argv[1][0];
  while (getopt_long(argc, argv, "", options, NULL) != -1) continue;
  printf(" %d", weigh(nodes));
  grow(nodes);
  nodes->name[0] = 'a';
  if (mode == 'f') __asm__ volatile("xorb $4, (%0)" : : "r"((long)nodes->name) : "memory");
  printf(" %d %c %s\n", nodes[2].key, nodes->name[0], argv[1]);
  nodes[2].key = 0;
  return weigh(nodes);
}
