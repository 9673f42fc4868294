/* Counts samples, ranges, branches and call stacks, and emits them as address records. */
#ifndef FORMATS_PERF_COUNTS_H
#define FORMATS_PERF_COUNTS_H

#include "formats/perf/recording.h"
#include "stream/address.h"
#include "stream/writer.h"

/* What an ip, range or branch record counts. An ip is a pair of equal offsets. */
struct counted {
	struct offset_pair offsets;
	uint32_t module; /* its number */
	uint16_t event, kind;
};

/* Starts zeroed. */
struct address_counts {
	struct counted_slot *slots; /* a hash table of its own, since this is the hot path */
	size_t len, cap;
	struct map stacks_by_frames;
	ARRAY(struct counted_stack *) stacks;
	ARRAY(uint64_t) frames;
	uint64_t samples, lost_ranges;
	struct arena arena;
};

void address_counts_add(struct address_counts *counts, struct counted what, uint64_t times);
void address_counts_add_sample(struct address_counts *counts, const struct perf_sample *sample);

/* Emits the records and the facts of what was lost. Only address_counts_free may follow. */
void address_counts_emit(struct address_counts *counts, const struct recording *recording,
			 struct sink sink);

void address_counts_free(struct address_counts *counts);

#endif
