/*
 * Output that waits in a temporary file. The next stage of a pipeline will hold as much as this
 * one does, so a large profile is passed on only after it has been freed here.
 */
#ifndef IO_DEFERRED_H
#define IO_DEFERRED_H

#include "io/output.h"

/* Starts zeroed. */
struct deferred {
	struct output out;
	int fd;
};

/* Returns where to write: out itself, unless waiting is both worth it and possible. */
struct output *deferred_begin(struct deferred *deferred, struct output *out, size_t memory_held);

/* Copies what has waited to out. */
void deferred_end(struct deferred *deferred, struct output *out, struct error *error);

#endif
