/*
 * Lets a filter take a profile file, or a directory of them, in place of a stream. It is passed
 * through prof-parse, so the filter need not link the readers of every format.
 */
#ifndef STREAM_CONVERT_H
#define STREAM_CONVERT_H

#include <sys/types.h>

#include "io/source.h"

/* Whether an input that starts with these bytes is something other than a stream. */
bool needs_conversion(struct span head);

/*
 * Starts prof-parse on the input at path, which source has tried to open, and makes source read
 * its output instead. Returns the process id, or -1 on an error.
 */
pid_t conversion_start(struct source *source, const char *path, struct error *error);

/* Closes the source and waits for prof-parse. Returns whether it succeeded. */
bool conversion_finish(struct source *source, pid_t parser);

#endif
