/* Two workers share two descriptors. `tacit export --as promela` writes rules.pml. */
#include "rules.pml"

bool taken[2];

active [2] proctype worker() {
  byte fd;
  if :: fd = 0 :: fd = 1 fi;
  atomic { !taken[fd] -> taken[fd] = true; event_open(fd) }
  atomic { event_close(fd); taken[fd] = false }
}
