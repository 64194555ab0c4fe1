// Slow storage without root. Preloaded into a process, it delays each fsync and fdatasync by the
// milliseconds written in the file that SLOW_FSYNC_FILE names. The file may change at any time.
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

static unsigned delay_milliseconds(void) {
  const char *path = getenv("SLOW_FSYNC_FILE");
  FILE *file = path ? fopen(path, "re") : NULL;
  unsigned milliseconds = 0;
  if (file) {
    if (fscanf(file, "%u", &milliseconds) != 1) milliseconds = 0;
    fclose(file);
  }
  return milliseconds;
}

static int delayed(long call, int fd) {
  // In steps, so that a long wait ends when the delay is lowered.
  for (unsigned waited = 0, delay; waited < (delay = delay_milliseconds());) {
    unsigned step = delay - waited < 100 ? delay - waited : 100;
    usleep(step * 1000);
    waited += step;
  }
  return (int)syscall(call, fd);
}

int fsync(int fd) { return delayed(SYS_fsync, fd); }
int fdatasync(int fd) { return delayed(SYS_fdatasync, fd); }
