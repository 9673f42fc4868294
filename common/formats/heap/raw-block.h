/* The numbers that a raw heap profile has for one stack: a MemInfoBlock and its histogram. */
#ifndef FORMATS_HEAP_RAW_BLOCK_H
#define FORMATS_HEAP_RAW_BLOCK_H

#include "base/arena.h"
#include "base/cursor.h"

struct raw_block {
	uint64_t *numbers; /* see enum block_number */
	uint32_t count;
};

/* Reads one block, and allocates its numbers in the arena. */
struct raw_block raw_block_read(struct cursor *c, uint64_t version, struct arena *arena);

/*
 * Merges later into earlier, as the profiler would have if it had seen later as one more
 * allocation. It may overwrite later's numbers. Returns false if a sum overflowed.
 */
bool raw_block_merge(struct raw_block *earlier, struct raw_block later);

#endif
