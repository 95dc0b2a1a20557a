// Usage: counter CALLS [MARK]. Calls `step` that often. With MARK, then puts its id there and
// waits. It holds a shared lock on the file `running` for as long as it lives.
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

static volatile int sink;

int step(int x) { return x % 3 == 0 ? x + 1 : 2 * x; }

int main(int argc, char** argv) {
  flock(open("running", O_CREAT | O_RDONLY, 0600), LOCK_SH);
  for (int i = atoi(argv[1]); i > 0; i--) sink = step(i);
  // Both, so that no one injected fault sends it to sleep.
  if (argc > 2 && argv[2] != NULL) {
    dprintf(creat(argv[2], 0600), "%d", getpid());
    sleep(600);
  }
  return 0;
}
