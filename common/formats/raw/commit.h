/* Adds a worker's pending profiles to the sums of their binaries. This cannot fail. */
#ifndef FORMATS_RAW_COMMIT_H
#define FORMATS_RAW_COMMIT_H

#include "formats/raw/worker.h"

/* input is the file's position among all inputs. The caller then clears the worker. */
void add_pending(struct raw_worker *worker, const struct import *import, uint64_t weight,
		 uint64_t input);

/*
 * Ends the current run, and emits its temporal trace if it has one. The trace points to the
 * binaries' names, so call this before they are dropped.
 */
void emit_trace(struct raw_worker *worker, const struct import *import, uint64_t weight);

#endif
