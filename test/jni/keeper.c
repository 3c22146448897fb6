// A dependency of identity.c's, which writes what it was given only as the process ends.
#include <stdio.h>
#include <stdlib.h>

static const char *kept;

static void flush(void) { puts(kept); }

void keep(const char *line) {
  kept = line;
  atexit(flush);
}
