/* The sum of raw profiles of one layout: its counters and bitmaps as whole arrays. */
#ifndef FORMATS_RAW_SUMS_H
#define FORMATS_RAW_SUMS_H

#include "formats/instr/function.h"
#include "formats/raw/gist.h"
#include "formats/raw/layout.h"

struct raw_value {
	struct value value;
	uint32_t function; /* its index in the layout */
};

/* Starts zeroed. */
struct raw_sums {
	uint64_t profiles; /* weighted */
	uint64_t *counters;
	uint8_t *bitmaps;
	uint64_t bound; /* no counter is larger; while it has room, adding needs no check */

	ARRAY(struct raw_value *) values; /* in order of arrival */
	struct map value_index;
	struct arena arena;
};

/* The OR of a profile's counters, which none of them exceeds. */
uint64_t raw_counter_bits(const struct raw_layout *layout, const struct raw_profile *profile);

void raw_sums_add(struct raw_sums *sums, const struct raw_layout *layout,
		  const struct raw_profile *profile, uint64_t counter_bits, uint64_t weight);
void raw_sums_add_gist(struct raw_sums *sums, const struct raw_layout *layout, struct gist gist,
		       uint64_t counter_bits, uint64_t weight);
void raw_sums_add_values(struct raw_sums *sums, const struct raw_value *values, size_t count,
			 uint64_t weight);

/* Adds other to sums, and frees it. */
void raw_sums_absorb(struct raw_sums *sums, struct raw_sums *other,
		     const struct raw_layout *layout);

/* Puts the format, the facts, and a record for each function. */
void raw_sums_put(struct raw_sums *sums, const struct raw_layout *layout,
		  const struct import *import);

void raw_sums_free(struct raw_sums *sums);

#endif
