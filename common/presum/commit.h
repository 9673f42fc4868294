/* Adds a worker's pending profiles to the sums of their binaries. This cannot fail. */
#ifndef PRESUM_COMMIT_H
#define PRESUM_COMMIT_H

#include "presum/worker.h"

/* Adds the pending profiles, and consumes them. input is the file's position among all inputs. */
void commit_pending(struct presum_worker *worker, const struct import *import, uint64_t weight,
		    uint64_t input);

/* The two halves of commit_pending, for a caller that looks at the profiles in between. */
void add_pending(struct presum_worker *worker, const struct import *import, uint64_t weight,
		 uint64_t input);
void consume_pending(struct presum_worker *worker, const struct import *import);

/*
 * Ends the current run, and emits its temporal trace if it has one. The trace points to the
 * binaries' names, so call this before they are dropped.
 */
void emit_trace(struct presum_worker *worker, const struct import *import, uint64_t weight);

#endif
