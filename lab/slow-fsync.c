// Slow storage without root. Preloaded into a process, it delays each fsync and fdatasync by the
// milliseconds written in the file that SLOW_FSYNC_FILE names. The file may change at any time.
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

static int delayed(long call, int fd) {
  const char *path = getenv("SLOW_FSYNC_FILE");
  FILE *file = path ? fopen(path, "re") : NULL;
  if (file) {
    unsigned milliseconds;
    int found = fscanf(file, "%u", &milliseconds);
    fclose(file);
    if (found == 1) usleep(milliseconds * 1000);
  }
  return (int)syscall(call, fd);
}

int fsync(int fd) { return delayed(SYS_fsync, fd); }
int fdatasync(int fd) { return delayed(SYS_fdatasync, fd); }
