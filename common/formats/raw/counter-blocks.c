#include "formats/raw/counter-blocks.h"

#include "base/cpu.h"

/* The blocks that are examined together: as many as a word has bits. */
enum {
	BLOCK_BYTES = BLOCK_COUNTERS * 8,
	BATCH_BLOCKS = 64,
	BATCH_COUNTERS = BATCH_BLOCKS * BLOCK_COUNTERS,
	BATCH_BYTES = BATCH_BLOCKS * BLOCK_BYTES
};

/* Returns a bit for each block that is not all zero. It has no branch, so that it vectorises. */
static ALWAYS_INLINE uint64_t
find_nonzero(const char *batch)
{
	uint64_t found = 0;

	for (uint64_t block = 0; block < BATCH_BLOCKS; block++) {
		uint64_t bits = 0;

		for (size_t i = 0; i < BLOCK_COUNTERS; i++)
			bits |= load_le64(batch + block * BLOCK_BYTES + i * 8);
		found |= (uint64_t)(bits != 0) << block;
	}
	return found;
}

static ALWAYS_INLINE uint64_t
add_batch(counter_block_list *blocks, const char *batch, size_t at)
{
	ARRAY_RESERVE(*blocks, blocks->len + BATCH_BLOCKS);

	struct counter_block *to = blocks->items + blocks->len;
	uint64_t bits = 0;

	for (uint64_t left = find_nonzero(batch); left; left &= left - 1, to++) {
		const size_t first = (size_t)lowest_bit(left) * BLOCK_COUNTERS;

		to->at = at + first;
		for (size_t i = 0; i < BLOCK_COUNTERS; i++)
			bits |= to->counts[i] = load_le64(batch + (first + i) * 8);
	}
	blocks->len = (size_t)(to - blocks->items);
	return bits;
}

static TARGET_WIDE uint64_t
add_batch_wide(counter_block_list *blocks, const char *batch, size_t at)
{
	return add_batch(blocks, batch, at);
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
	const bool is_wide = cpu_is_wide();
	char converted[BATCH_BYTES];
	uint64_t bits = 0;

	for (size_t done = 0; done < count; done += BATCH_COUNTERS) {
		const char *batch = counters.ptr + done * size;

		if (form != COUNTERS_LITTLE_ENDIAN || count - done < BATCH_COUNTERS)
			batch = convert_batch(converted, batch, MIN(count - done, BATCH_COUNTERS),
					      form);
		bits |= is_wide ? add_batch_wide(blocks, batch, at + done)
				: add_batch(blocks, batch, at + done);
	}
	return bits;
}
