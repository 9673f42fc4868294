/* How each function's share of a profile has changed, and whether its code has. */
#ifndef PROF_DIFF_CHANGES_H
#define PROF_DIFF_CHANGES_H

#include "report/labels.h"
#include "report/weights.h"

enum side { BEFORE, AFTER, SIDES };

/* The comparison of two profiles. Start with a zeroed struct. */
struct changes {
	ARRAY(struct change) functions; /* once found, largest change first */
	struct labels labels;
	uint64_t totals[SIDES];
	uint64_t stale_weight; /* the weight that stale functions have in A */
	/*
	 * Whether any function has a hash or checksum in both profiles. If not, none can be found
	 * stale.
	 */
	bool has_versions;
};

void changes_find(struct changes *changes, const struct profile pair[SIDES], enum family family,
		  enum round round);

/* Writes a row for each changed function: at most top rows, unless top is 0. */
void changes_list(const struct changes *changes, uint64_t top, struct output *out);

/* Prints how many functions have each status, on standard error. */
void changes_summarize(const struct changes *changes);

void changes_free(struct changes *changes);

#endif
