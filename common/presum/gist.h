/* What is kept of a profile that was not held whole: its bitmaps, and the counters that ran. */
#ifndef PRESUM_GIST_H
#define PRESUM_GIST_H

#include "base/alloc.h"
#include "base/bytes.h"
#include "base/span.h"

enum { PATCH_COUNTERS = 4 };

/* Neighbouring counters that are not all 0. Those past the end of what was read are. */
struct patch {
	uint64_t counts[PATCH_COUNTERS];
	size_t at;
};

typedef ARRAY(struct patch) patch_list;

struct gist {
	const struct patch *patches;
	size_t npatches;
	const char *bitmaps;
};

/* Takes little-endian counters, the first of which has the index at. Returns their OR. */
uint64_t patches_add(patch_list *patches, struct span counters, size_t at);

#endif
