/*
 * The nonzero counters of a profile, which are kept between its check and its adding. Most counters
 * of a run are zero, so they take much less room than in the file.
 */
#ifndef FORMATS_RAW_COUNTER_BLOCKS_H
#define FORMATS_RAW_COUNTER_BLOCKS_H

#include "base/alloc.h"
#include "base/bytes.h"
#include "base/span.h"

enum { BLOCK_COUNTERS = 4 };

/* Adjacent counters that are not all zero. A block that runs past the end is padded with zeros. */
struct counter_block {
	char bytes[BLOCK_COUNTERS * 8]; /* little-endian */
	size_t at;			/* the index of the first of them */
};

typedef ARRAY(struct counter_block) counter_block_list;

enum counter_form {
	COUNTERS_LITTLE_ENDIAN,
	COUNTERS_BIG_ENDIAN,
	COUNTERS_BYTES, /* a coverage byte, which is cleared when its block runs */
};

/*
 * Appends the nonzero blocks of some counters, the first of which has the index at. Returns the
 * bitwise OR of the counters, which is a cheap bound on all of them.
 */
uint64_t counter_blocks_add(counter_block_list *blocks, struct span counters,
			    enum counter_form form, size_t at);

#endif
