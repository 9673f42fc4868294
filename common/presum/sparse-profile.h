/*
 * What is kept of a profile that was checked in chunks: its bitmaps and its nonzero counters. Most
 * counters of a run are zero, so this is much smaller than the file.
 */
#ifndef PRESUM_SPARSE_PROFILE_H
#define PRESUM_SPARSE_PROFILE_H

#include "base/alloc.h"
#include "base/bytes.h"
#include "base/span.h"

enum { BLOCK_COUNTERS = 4 };

/* Adjacent counters that are not all zero. A block that runs past the end is padded with zeros. */
struct counter_block {
	uint64_t counts[BLOCK_COUNTERS];
	size_t at; /* the index of the first of them */
};

typedef ARRAY(struct counter_block) counter_block_list;

struct sparse_profile {
	const struct counter_block *blocks;
	size_t nblocks;
	const char *bitmaps;
};

/*
 * Appends the nonzero blocks of some little-endian counters, the first of which has the index at.
 * Returns the bitwise OR of the counters.
 */
uint64_t counter_blocks_add(counter_block_list *blocks, struct span counters, size_t at);

#endif
