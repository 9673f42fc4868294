/* The sum of profiles that share a layout. Counters and bitmaps are added as whole arrays. */
#ifndef FORMATS_RAW_SUMS_H
#define FORMATS_RAW_SUMS_H

#include "formats/instr/function.h"
#include "formats/raw/counter-blocks.h"
#include "formats/raw/layout.h"

struct raw_value {
	struct value value;
	uint32_t function; /* its index in the layout */
};

/* Orders values by function, kind and site. */
static inline int
raw_site_compare(const struct raw_value *a, const struct raw_value *b)
{
	if (a->function != b->function)
		return COMPARE(a->function, b->function);
	return a->value.kind != b->value.kind ? COMPARE(a->value.kind, b->value.kind)
					      : COMPARE(a->value.site, b->value.site);
}

static inline int
raw_value_compare(const struct raw_value *a, const struct raw_value *b)
{
	int order = raw_site_compare(a, b);

	if (order || a->value.id != b->value.id)
		return order ? order : COMPARE(a->value.id, b->value.id);
	return COMPARE(a->value.repeat, b->value.repeat);
}

/* Starts zeroed. */
struct raw_sums {
	uint64_t profiles; /* how many were added, each counted by its weight */
	uint64_t *counters;
	uint8_t *bitmaps;
	/*
	 * No counter exceeds this. While it is at most COUNTER_MAX, adding needs no check for
	 * overflow.
	 */
	uint64_t bound;

	ARRAY(struct raw_value *) values; /* in order of arrival */
	struct map value_index;
	struct arena arena;
};

/* The counts of one profile, apart from its values. */
struct raw_counts {
	const struct counter_block *blocks;
	size_t nblocks;
	uint64_t counter_bits; /* the bitwise OR of the counters */
	const char *bitmaps;
};

void raw_sums_add(struct raw_sums *sums, const struct raw_layout *layout, struct raw_counts counts,
		  uint64_t weight);
void raw_sums_add_values(struct raw_sums *sums, const struct raw_value *values, size_t count,
			 uint64_t weight);

/* Adds other to sums, and frees other. */
void raw_sums_absorb(struct raw_sums *sums, struct raw_sums *other,
		     const struct raw_layout *layout);

void raw_sums_free(struct raw_sums *sums);

#endif
