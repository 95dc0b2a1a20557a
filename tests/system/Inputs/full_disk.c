// Preloaded, this fills the disk under the folder $FULL_FOLDER after $FULL_AFTER more bytes.
// A real file system of that size would take privileges to mount.
#define _GNU_SOURCE
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static int isOnFullDisk(int fd) {
  char link[64], path[4096] = "";
  snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
  const char* folder = getenv("FULL_FOLDER");
  return readlink(link, path, sizeof path - 1) > 0 && strncmp(path, folder, strlen(folder)) == 0;
}

ssize_t write(int fd, const void* bytes, size_t size) {
  static size_t used;
  if (isOnFullDisk(fd)) {
    size_t room = strtoul(getenv("FULL_AFTER"), NULL, 10) - used;
    if (room == 0) {
      errno = ENOSPC;
      return -1;
    }
    if (size > room) size = room;
    used += size;
  }
  return syscall(SYS_write, fd, bytes, size);
}
