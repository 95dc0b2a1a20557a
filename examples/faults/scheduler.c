// A scheduler of jobs at three priorities, with time slices, ageing and blocking.
//
// It reads commands from the file that is named, and prints each job as it finishes:
//
//   new PRIORITY WORK    tick COUNT    block    wake POSITION    raise POSITION    kill POSITION
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PRIORITIES = 3, PATIENCE = 40 };

struct job {
  struct job* next;
  int id;
  int priority;
  int work;
  int arrived;
  int queued;
};

struct queue {
  struct job* first;
  struct job* last;
  int length;
};

static struct queue ready[PRIORITIES];
static struct queue blocked;
static int now;
static int jobs;
static long waited;

static void append(struct queue* queue, struct job* job) {
  job->next = NULL;
  if (queue->last != NULL)
    queue->last->next = job;
  else
    queue->first = job;
  queue->last = job;
  queue->length++;
}

// Null if the queue is empty. The position wraps round.
static struct job* take(struct queue* queue, int position) {
  if (queue->length == 0) return NULL;
  struct job* before = NULL;
  struct job* job = queue->first;
  for (int left = position % queue->length; left != 0; left--) {
    before = job;
    job = job->next;
  }
  if (before != NULL)
    before->next = job->next;
  else
    queue->first = job->next;
  if (queue->last == job) queue->last = before;
  queue->length--;
  return job;
}

static void make_ready(struct job* job, int priority) {
  job->priority = priority;
  job->queued = now;
  append(&ready[priority], job);
}

static int highest_ready(void) {
  for (int priority = PRIORITIES - 1; priority > 0; priority--)
    if (ready[priority].length != 0) return priority;
  return 0;
}

static int slice_at(int priority) { return 2 * (PRIORITIES - priority); }

static void age(void) {
  for (int priority = 0; priority < PRIORITIES - 1; priority++) {
    const struct job* oldest = ready[priority].first;
    if (oldest != NULL && now - oldest->queued > PATIENCE)
      make_ready(take(&ready[priority], 0), priority + 1);
  }
}

static void finish(struct job* job) {
  printf("job %d done after %d\n", job->id, now - job->arrived);
  free(job);
}

static void tick(void) {
  const int priority = highest_ready();
  struct job* job = take(&ready[priority], 0);
  if (job == NULL) {
    now++;
    return;
  }
  const int slice = slice_at(priority);
  const int used = job->work < slice ? job->work : slice;
  waited += now - job->queued;
  now += used;
  job->work -= used;
  if (job->work == 0)
    finish(job);
  else
    make_ready(job, priority > 0 ? priority - 1 : 0);
  age();
}

static void submit(int priority, int work) {
  struct job* job = malloc(sizeof *job);
  if (job == NULL) abort();
  job->id = ++jobs;
  job->work = work;
  job->arrived = now;
  make_ready(job, priority % PRIORITIES);
}

static void obey(const char* command, int first, int second) {
  struct job* job = NULL;
  if (strcmp(command, "new") == 0) {
    submit(first, second);
  } else if (strcmp(command, "tick") == 0) {
    for (int i = 0; i < first; i++) tick();
  } else if (strcmp(command, "block") == 0) {
    if ((job = take(&ready[highest_ready()], 0)) != NULL) append(&blocked, job);
  } else if (strcmp(command, "wake") == 0) {
    if ((job = take(&blocked, first)) != NULL) make_ready(job, job->priority);
  } else if (strcmp(command, "raise") == 0) {
    if ((job = take(&ready[0], first)) != NULL) make_ready(job, PRIORITIES - 1);
  } else if (strcmp(command, "kill") == 0) {
    free(take(&ready[0], first));
  }
}

static void drain(void) {
  while (blocked.length != 0) make_ready(take(&blocked, 0), 0);
  while (ready[highest_ready()].length != 0) tick();
}

int main(int argc, char** argv) {
  FILE* input = argc == 2 ? fopen(argv[1], "r") : NULL;
  if (input == NULL) {
    fprintf(stderr, "usage: scheduler FILE\n");
    return 2;
  }
  char line[64];
  while (fgets(line, sizeof line, input) != NULL) {
    char command[8] = "";
    int first = 0;
    int second = 0;
    sscanf(line, "%7s %d %d", command, &first, &second);
    if (first >= 0 && second >= 0) obey(command, first, second);
  }
  drain();
  printf("%d jobs by time %d, waiting %ld in all\n", jobs, now, waited);
  return 0;
}
