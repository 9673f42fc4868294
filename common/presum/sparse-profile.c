#include "presum/sparse-profile.h"

static inline uint64_t
fill_block(struct counter_block *block, const char *counters)
{
	uint64_t bits = 0;

	for (size_t i = 0; i < BLOCK_COUNTERS; i++)
		bits |= block->counts[i] = load_le64(counters + i * 8);
	return bits;
}

/* Fills a block from 1 to BLOCK_COUNTERS counters, and pads it with zeros. */
static inline uint64_t
fill_last_block(struct counter_block *block, const char *counters, size_t count)
{
	uint64_t bits = 0;

	for (size_t i = 0; i < BLOCK_COUNTERS; i++)
		bits |= block->counts[i] =
		    load_le64(counters + MIN(i, count - 1) * 8) & (0 - (uint64_t)(i < count));
	return bits;
}

/*
 * Every block is written, and the end of the list moves past it only if it is not all zeros. A
 * branch on that would often be mispredicted.
 */
uint64_t
counter_blocks_add(counter_block_list *counter_blocks, struct span counters, size_t at)
{
	const size_t count = counters.len / 8;
	uint64_t all = 0, bits;
	size_t done = 0;

	if (count == 0)
		return 0;
	ARRAY_RESERVE(*counter_blocks, counter_blocks->len + count / BLOCK_COUNTERS + 1);

	struct counter_block *to = counter_blocks->items + counter_blocks->len;

	for (; count - done > BLOCK_COUNTERS; done += BLOCK_COUNTERS) {
		to->at = at + done;
		all |= bits = fill_block(to, counters.ptr + done * 8);
		to += bits != 0;
	}
	to->at = at + done;
	bits = fill_last_block(to, counters.ptr + done * 8, count - done);
	counter_blocks->len = (size_t)(to - counter_blocks->items) + (bits != 0);
	return all | bits;
}
