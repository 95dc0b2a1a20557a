#include "lender.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static int by_key(const void* a, const void* b) {
  return ((const struct node*)a)->key - ((const struct node*)b)->key;
}

int main(int argc, char** argv) {
  struct node* nodes = calloc(3, sizeof *nodes);
  for (int i = 0; i < 3; i++) nodes[i].key = 3 - i;
  qsort(nodes, 3, sizeof *nodes, by_key);
  strcpy(nodes->name, "something that is there before");
  sscanf("a_rather_long_word_for_a_field", "%39s", nodes->name);
  const size_t length = strlen(nodes->name);
  printf("%d %d %d |", nodes[0].key, nodes[1].key, nodes[2].key);

  for (time_t when = 0; when < 40000000; when += 35000000) printf(" %d", gmtime(&when)->tm_year);
  char* line = NULL;
  size_t room = 0;
  printf(" |");
  while (getline(&line, &room, stdin) > 0) printf(" %c", line[0]);
  printf(" | %.*s |", (int)length, nodes->name);

  nodes[0].next = &nodes[2];
  nodes[2].key = 8;
  printf(" %d", weigh(nodes));
  grow(nodes);
  if (argv[1][0] == 'f') __asm__ volatile("xorb $4, (%0)" : : "r"((long)&nodes[2].key) : "memory");
  printf(" %d\n", nodes[2].key);
  nodes[2].key = 0;
  return weigh(nodes);
}
