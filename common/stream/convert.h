/*
 * Lets a filter take a profile file, or a directory of them, in place of a stream. It is passed
 * through prof-parse, which knows how to read many files at once.
 */
#ifndef STREAM_CONVERT_H
#define STREAM_CONVERT_H

#include <sys/types.h>

#include "io/source.h"

/* The processes that turn one input into a stream. It is zeroed while there are none. */
struct converter {
	pid_t parser; /* prof-parse */
	pid_t copier; /* feeds it an input that has no path to open again */
};

/* Whether an input that starts with these bytes is something other than a stream. */
bool needs_conversion(struct span head);

/*
 * Starts prof-parse on the input at path, which source has tried to open, and makes source read
 * its output instead. The option is for prof-parse, and may be NULL. Even after an error, call
 * converter_finish.
 */
void converter_start(struct converter *converter, struct source *source, const char *path,
		     const char *option, struct error *error);

/* Closes the source and waits for any processes. Returns whether all went well. */
bool converter_finish(struct converter *converter, struct source *source);

#endif
