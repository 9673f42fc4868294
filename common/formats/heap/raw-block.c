/* Reads and merges the MemInfoBlocks of raw heap profiles. */
#include "formats/heap/raw-block.h"

#include <inttypes.h>

#include "base/bounds.h"
#include "formats/heap/memprof.h"

enum { OLD_BLOCK_SIZE = 132, NEW_BLOCK_SIZE = 144 }; /* version 4 added histograms */

/* Reads one count of a histogram. From version 5 it is 4 bits of exponent and 12 of mantissa. */
static uint64_t
read_histogram_count(struct cursor *c, uint64_t version)
{
	if (version < 5)
		return cur_u64(c);

	const uint16_t packed = cur_u16(c);

	return (uint64_t)(packed & 0xfff) << (packed >> 12);
}

struct raw_block
raw_block_read(struct cursor *c, uint64_t version, struct arena *arena)
{
	uint64_t fixed[BLOCK_FULL] = {0};
	const uint8_t *at = cur_take(c, version >= 4 ? NEW_BLOCK_SIZE : OLD_BLOCK_SIZE);
	const struct block_field *end =
	    block_fields + (version >= 4 ? BLOCK_FULL : BLOCK_HISTOGRAM_SIZE);

	for (const struct block_field *f = block_fields; at && f < end; at += f++->size)
		fixed[f->number] = f->size == 4 ? load_le32(at) : load_le64(at);
	fixed[BLOCK_HISTOGRAM_ADDRESS] = 0; /* the address meant something only in the process */
	if (fixed[BLOCK_HISTOGRAM_SIZE] > LIMIT_COUNTERS - BLOCK_FULL)
		cur_error(c, "a histogram is longer than the limit of %" PRIu32, LIMIT_COUNTERS);

	const size_t count = BLOCK_FULL + cur_backed(c, fixed[BLOCK_HISTOGRAM_SIZE],
						     version < 5 ? 8 : 2, "histogram counts");
	uint64_t *numbers = arena_alloc(arena, count * sizeof *numbers);

	memcpy(numbers, fixed, sizeof fixed);
	for (size_t i = BLOCK_FULL; i < count; i++)
		numbers[i] = read_histogram_count(c, version);
	return (struct raw_block){numbers, (uint32_t)count};
}

static uint64_t
add_counts(uint64_t a, uint64_t b, bool *overflowed)
{
	*overflowed |= a > UINT64_MAX - b;
	return saturating_add(a, b);
}

static uint64_t
merged_number(enum block_number which, const uint64_t *earlier, const uint64_t *later,
	      bool *overflowed)
{
	switch (which) {
	case BLOCK_MIN_ACCESSES:
	case BLOCK_MIN_BYTES:
	case BLOCK_MIN_LIFETIME:
	case BLOCK_MIN_DENSITY:
	case BLOCK_MIN_LIFETIME_DENSITY:
		return MIN(earlier[which], later[which]);
	case BLOCK_MAX_ACCESSES:
	case BLOCK_MAX_BYTES:
	case BLOCK_MAX_LIFETIME:
	case BLOCK_MAX_DENSITY:
	case BLOCK_MAX_LIFETIME_DENSITY:
	case BLOCK_HISTOGRAM_SIZE:
		return MAX(earlier[which], later[which]);
	case BLOCK_ALLOCATED_AT:
	case BLOCK_FREED_AT:
	case BLOCK_ALLOCATING_CPU:
	case BLOCK_FREEING_CPU:
		return later[which];
	case BLOCK_MIGRATIONS:
	case BLOCK_DATA_TYPE:
		return earlier[which];
	case BLOCK_OVERLAPS:
		return earlier[which] + (later[BLOCK_ALLOCATED_AT] < earlier[BLOCK_FREED_AT]);
	case BLOCK_SAME_ALLOCATING_CPU:
		return earlier[which] +
		       (later[BLOCK_ALLOCATING_CPU] == earlier[BLOCK_ALLOCATING_CPU]);
	case BLOCK_SAME_FREEING_CPU:
		return earlier[which] + (later[BLOCK_FREEING_CPU] == earlier[BLOCK_FREEING_CPU]);
	case BLOCK_ALLOCATIONS:
	case BLOCK_BYTES:
	case BLOCK_LIFETIME:
	case BLOCK_LIFETIME_DENSITY:
	case BLOCK_ACCESSES:
	case BLOCK_DENSITY:
		return add_counts(earlier[which], later[which], overflowed);
	case BLOCK_HISTOGRAM_ADDRESS:
	case BLOCK_FULL:
		break;
	}
	return 0;
}

bool
raw_block_merge(struct raw_block *earlier, struct raw_block later)
{
	const struct raw_block longer = later.count > earlier->count ? later : *earlier;
	uint64_t fixed[BLOCK_FULL];
	bool overflowed = false;

	for (enum block_number i = 0; i < BLOCK_FULL; i++)
		fixed[i] = merged_number(i, earlier->numbers, later.numbers, &overflowed);
	for (uint32_t i = BLOCK_FULL; i < MIN(earlier->count, later.count); i++)
		longer.numbers[i] = add_counts(earlier->numbers[i], later.numbers[i], &overflowed);
	memcpy(longer.numbers, fixed, sizeof fixed);
	*earlier = longer;
	return !overflowed;
}
