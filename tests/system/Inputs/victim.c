// Has a variable of each kind that a fault can strike, and misbehaves in the way that it is asked.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct cell {
  struct cell* next;
  int weight;
};

int scale = 3;

static int total(const struct cell* list, int rounds) {
  int sum = 0;
  for (int i = 0; i != rounds; i++)
    for (const struct cell* at = list; at != NULL; at = at->next) sum += at->weight;
  return sum;
}

static int twice(int n) { return 2 * n; }

// The child leaves the process group, and so is out of reach of a signal to it.
static void leave_daemon(const char* list) {
  const int child = fork();
  if (child == 0) {
    setsid();
    sleep(300);
    _exit(0);
  }
  usleep(2000);
  FILE* file = fopen(list, "a");
  fprintf(file, "%d\n", child);
  fclose(file);
}

int main(int argc, char** argv) {
  const char* mode = argc > 1 ? argv[1] : "";
  if (strcmp(mode, "pid") == 0) printf("steady\nI am %d\n", getpid());
  if (strcmp(mode, "daemon") == 0) leave_daemon("daemons");
  if (strcmp(mode, "greedy") == 0) printf("%s\n", malloc(300 << 20) != NULL ? "got it" : "refused");
  if (strcmp(mode, "stdin") == 0 && getchar() != 'x') abort();
  int outer = 41;
  struct cell* cells = calloc(3, sizeof *cells);
  for (int i = 0; i < 3; i++) cells[i] = (struct cell){i < 2 ? &cells[i + 1] : NULL, 5 + i};
  int doubled = 0;
  for (int i = 0; i < 20; i++) doubled += twice(i * 7);
  printf("%d %d %d\n", total(cells, 6) * scale, outer, doubled);
  return 0;
}
