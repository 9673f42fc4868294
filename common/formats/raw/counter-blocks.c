#include "formats/raw/counter-blocks.h"

/* The counters that are converted at a time, and that room is made for. */
enum { BATCH_COUNTERS = 256, BATCH_BYTES = BATCH_COUNTERS * 8 };

/*
 * Every block is copied, and the next overwrites it if it is zero, which spares the loop a branch.
 */
static uint64_t
add_batch(counter_block_list *blocks, const char *batch, size_t at)
{
	ARRAY_RESERVE(*blocks, blocks->len + BATCH_COUNTERS / BLOCK_COUNTERS);

	struct counter_block *to = blocks->items + blocks->len;
	uint64_t all_bits = 0;

	for (size_t first = 0; first < BATCH_COUNTERS; first += BLOCK_COUNTERS) {
		uint64_t bits = 0;

		for (size_t i = 0; i < BLOCK_COUNTERS; i++)
			bits |= load_le64(batch + (first + i) * 8);
		memcpy(to->bytes, batch + first * 8, sizeof to->bytes);
		to->at = at + first;
		to += bits != 0;
		all_bits |= bits;
	}
	blocks->len = (size_t)(to - blocks->items);
	return all_bits;
}

/* Makes a whole batch of little-endian counters from fewer counters, or those of another form. */
static const char *
convert_batch(char *to, const char *from, size_t count, enum counter_form form)
{
	if (form == COUNTERS_LITTLE_ENDIAN)
		memcpy(to, from, count * 8);
	for (size_t i = 0; form == COUNTERS_BIG_ENDIAN && i < count; i++)
		store_le64(to + i * 8, load64(from + i * 8, true));
	for (size_t i = 0; form == COUNTERS_BYTES && i < count; i++)
		store_le64(to + i * 8, from[i] == 0);
	memset(to + count * 8, 0, BATCH_BYTES - count * 8);
	return to;
}

uint64_t
counter_blocks_add(counter_block_list *blocks, struct span counters, enum counter_form form,
		   size_t at)
{
	const size_t size = form == COUNTERS_BYTES ? 1 : 8, count = counters.len / size;
	char converted[BATCH_BYTES];
	uint64_t bits = 0;

	for (size_t done = 0; done < count; done += BATCH_COUNTERS) {
		const char *batch = counters.ptr + done * size;

		if (form != COUNTERS_LITTLE_ENDIAN || count - done < BATCH_COUNTERS)
			batch = convert_batch(converted, batch, MIN(count - done, BATCH_COUNTERS),
					      form);
		bits |= add_batch(blocks, batch, at + done);
	}
	return bits;
}
