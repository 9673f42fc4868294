/*
 * Puts the records of perf.data in the order of time, so that a sample meets the mappings of its
 * moment.
 *
 * perf copies the buffer of each CPU in turn, and then marks the end of a round. No later record is
 * older than the newest of the round before, so only two rounds need to be held.
 */
#ifndef FORMATS_PERF_ROUNDS_H
#define FORMATS_PERF_ROUNDS_H

#include "base/alloc.h"
#include "base/buf.h"

struct held_record {
	uint64_t time;
	uint64_t origin; /* its offset in the input */
	size_t start;	 /* in the bytes of its round */
	uint32_t size, round;
};

/* Set take and context, and leave the rest zeroed. */
struct rounds {
	void (*take)(void *context, struct span record, uint64_t origin);
	void *context;

	struct buf bytes[2];
	uint32_t current; /* which of those belongs to this round */
	ARRAY(struct held_record) held;
	uint64_t newest, newest_before; /* the latest time so far, and before this round */
	bool is_unsorted;
};

void rounds_add(struct rounds *rounds, struct span record, uint64_t time, uint64_t origin);

/* How many bytes this round holds. */
static inline size_t
rounds_size(const struct rounds *rounds)
{
	return rounds->bytes[rounds->current].len;
}

/* Ends a round, and passes on the records that no later one can precede. */
void rounds_next(struct rounds *rounds);

/* Passes on all that is left, and frees the rounds. */
void rounds_finish(struct rounds *rounds);

#endif
