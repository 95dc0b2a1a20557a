#include "temporal/harness.h"

#include "base/text.h"

#include <fmt/core.h>

namespace tacit::temporal {
namespace {

constexpr std::string_view kHarnessOpening = R"(/* Written by 'tacit harness'.

   With no argument, runs every sequence of operations, each in a process of its own.
   With --list, prints a command for each sequence instead, for 'tacit learn --each'.
   With steps such as 2@0 1@1 (operation@thread), runs that sequence. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>
)";

constexpr std::string_view kHarnessDriver = R"(
/* Without debug information a function gets no probes, so the calls below are no events. */
#ifdef __clang__
#define TACIT_UNSEEN __attribute__((nodebug))
#else
#define TACIT_UNSEEN
#endif

enum { TACIT_FAILED = 1, TACIT_RULED_OUT = 77 };

static struct {
  int length, operation[TACIT_LENGTH], thread[TACIT_LENGTH];
  int step, performed, listing;
  sem_t turn[TACIT_THREADS], done;
  unsigned long ran, failed;
  const char *program;
} tacit;

/* Threads take turns, so a sequence is the same every time. */
TACIT_UNSEEN static void *tacit_work(void *turn) {
  for (;;) {
    while (sem_wait((sem_t *)turn) != 0) {}
    if (tacit.step == tacit.length) return NULL;
    tacit.performed = tacit_harness_step(tacit.operation[tacit.step], tacit.thread[tacit.step]);
    sem_post(&tacit.done);
  }
}

TACIT_UNSEEN static int tacit_run(void) {
  pthread_t workers[TACIT_THREADS];
  int started = 1, thread;
  alarm(TACIT_SECONDS);
  sem_init(&tacit.done, 0, 0);
  tacit_harness_setup();
  tacit.performed = 1;
  for (tacit.step = 0; tacit.step < tacit.length && tacit.performed; ++tacit.step) {
    thread = tacit.thread[tacit.step];
    for (; started <= thread; ++started) {
      sem_init(&tacit.turn[started], 0, 0);
      if (pthread_create(&workers[started], NULL, tacit_work, &tacit.turn[started]) != 0) abort();
    }
    if (thread == 0) {
      tacit.performed = tacit_harness_step(tacit.operation[tacit.step], 0);
    } else {
      sem_post(&tacit.turn[thread]);
      while (sem_wait(&tacit.done) != 0) {}
    }
  }
  tacit.step = tacit.length;
  for (thread = 1; thread < started; ++thread) {
    sem_post(&tacit.turn[thread]);
    pthread_join(workers[thread], NULL);
  }
  tacit_harness_teardown();
  return tacit.performed ? 0 : TACIT_RULED_OUT;
}

TACIT_UNSEEN static void tacit_print_command(FILE *out) {
  const char *letter;
  int step;
  fputc('\'', out);
  for (letter = tacit.program; *letter != '\0'; ++letter) {
    if (*letter == '\'') fputs("'\\'", out);
    fputc(*letter, out);
  }
  fputc('\'', out);
  for (step = 0; step < tacit.length; ++step)
    fprintf(out, " %d@%d", tacit.operation[step], tacit.thread[step]);
  fputc('\n', out);
}

/* Says whether longer sequences are worth trying. */
TACIT_UNSEEN static int tacit_try(void) {
  int status = 0, step;
  pid_t child;
  fflush(NULL);
  child = fork();
  if (child == 0) {
    if (tacit.listing) dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
    exit(tacit_run());
  }
  if (child < 0 || waitpid(child, &status, 0) < 0) {
    perror("cannot run a sequence");
    exit(2);
  }
  if (WIFEXITED(status) && WEXITSTATUS(status) == TACIT_RULED_OUT) return 0;
  ++tacit.ran;
  if (tacit.listing) tacit_print_command(stdout);
  if (status == 0) return 1;
  ++tacit.failed;
  if (WIFEXITED(status))
    fprintf(stderr, "exit status %d: ", WEXITSTATUS(status));
  else
    fprintf(stderr, "%s: ", WTERMSIG(status) == SIGALRM ? "Hung" : strsignal(WTERMSIG(status)));
  tacit_print_command(stderr);
  for (step = 0; step < tacit.length; ++step)
    fprintf(stderr, "  thread %d: %s\n", tacit.thread[step], tacit_names[tacit.operation[step]]);
  return 0;
}

/* A step goes to a thread that has had one, or to the next new thread. */
TACIT_UNSEEN static void tacit_extend(int threads) {
  const int step = tacit.length;
  int operation, thread;
  if (step == TACIT_LENGTH) return;
  for (operation = 0; operation < TACIT_OPERATIONS; ++operation) {
    for (thread = 0; thread <= threads && thread < TACIT_THREADS; ++thread) {
      tacit.length = step + 1;
      tacit.operation[step] = operation;
      tacit.thread[step] = thread;
      if (tacit_try()) tacit_extend(thread == threads ? threads + 1 : threads);
    }
  }
}

TACIT_UNSEEN static int tacit_add_step(const char *text) {
  int operation, thread;
  char extra;
  if (tacit.length == TACIT_LENGTH || sscanf(text, "%d@%d%c", &operation, &thread, &extra) != 2 ||
      operation < 0 || operation >= TACIT_OPERATIONS || thread < 0 || thread >= TACIT_THREADS)
    return 0;
  tacit.operation[tacit.length] = operation;
  tacit.thread[tacit.length++] = thread;
  return 1;
}

TACIT_UNSEEN int main(int count, char **arguments) {
  int index;
  tacit.program = arguments[0];
  tacit.listing = count == 2 && strcmp(arguments[1], "--list") == 0;
  if (count == 1 || tacit.listing) {
    tacit_extend(0);
    fprintf(stderr, "ran %lu sequences; %lu failed\n", tacit.ran, tacit.failed);
    return tacit.failed == 0 || tacit.listing ? 0 : TACIT_FAILED;
  }
  for (index = 1; index < count; ++index) {
    if (tacit_add_step(arguments[index])) continue;
    fprintf(stderr, "'%s' does not fit; give up to %d steps from 0@0 to %d@%d, or --list\n",
            arguments[index], TACIT_LENGTH, TACIT_OPERATIONS - 1, TACIT_THREADS - 1);
    return 2;
  }
  return tacit_run();
}
)";

} // namespace

double sequencesWithin(const Bounds& bounds, std::size_t operations) {
  // By the number of threads that they use.
  std::vector<double> ways(bounds.threads + 1);
  ways[0] = 1;
  double total = 0;
  for (unsigned length = 1; length <= bounds.length; ++length) {
    for (unsigned used = bounds.threads; used > 0; --used) {
      ways[used] = (ways[used] * used + ways[used - 1]) * static_cast<double>(operations);
      total += ways[used];
    }
    ways[0] = 0;
  }
  return total;
}

std::string harnessOf(const Operations& operations, const Bounds& bounds) {
  // The compiler's complaints and the places of events then point into the list.
  const auto at = [&](const Snippet& snippet) {
    return fmt::format("#line {} {}\n", snippet.line, quotedForC(operations.path));
  };
  const auto function = [&](std::string_view name, const std::vector<Snippet>& snippets) {
    std::string text = fmt::format("\nstatic void {}{}(void) {{\n", kHarnessPrefix, name);
    for (const Snippet& each : snippets)
      text += fmt::format("{}  {}{{ {}; }}\n", at(each),
                          each.guard.empty() ? "" : "if (" + each.guard + ") ", each.code);
    return text + "}\n";
  };

  std::string out(kHarnessOpening);
  out += fmt::format("\nenum {{ TACIT_OPERATIONS = {}, TACIT_LENGTH = {}, TACIT_THREADS = {}, "
                     "TACIT_SECONDS = {} }};\n\nstatic const char *const tacit_names[] = {{\n",
                     operations.steps.size(), bounds.length, bounds.threads, bounds.seconds);
  for (const Snippet& each : operations.steps) out += "  " + quotedForC(each.code) + ",\n";
  out += fmt::format("}};\n\nstatic void {0}setup(void);\nstatic void {0}teardown(void);\n"
                     "static int {0}step(int tacit_operation, int thread);\n{1}\n",
                     kHarnessPrefix, kHarnessDriver);
  for (const Snippet& each : operations.prelude) out += at(each) + each.code + '\n';
  out += function("setup", operations.setup) + function("teardown", operations.teardown);
  out += fmt::format("\n/* Gives 0 if the operation's guard rules it out. */\n"
                     "static int {}step(int tacit_operation, int thread) {{\n  (void)thread;\n"
                     "  switch (tacit_operation) {{\n",
                     kHarnessPrefix);
  for (std::size_t index = 0; const Snippet& each : operations.steps)
    out += fmt::format("{}  case {}: {}{{ {}; }} break;\n", at(each), index++,
                       each.guard.empty() ? "" : "if (!(" + each.guard + ")) { return 0; } ",
                       each.code);
  return out + "  }\n  return 1;\n}\n";
}

} // namespace tacit::temporal
