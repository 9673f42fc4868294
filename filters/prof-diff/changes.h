/* How each function's share of a profile has changed, and whether its code has. */
#ifndef PROF_DIFF_CHANGES_H
#define PROF_DIFF_CHANGES_H

#include "report/labels.h"
#include "report/weights.h"

enum side { BEFORE, AFTER, SIDES };

/* Starts zeroed. */
struct changes {
	ARRAY(struct change) functions; /* once found, largest change first */
	struct labels labels;
	uint64_t totals[SIDES];
	uint64_t stale_weight; /* of the profile before */
	bool has_versions;     /* some function has a hash or checksum on both sides, so it could be
				  stale */
};

void changes_find(struct changes *changes, const struct profile pair[SIDES], enum family family,
		  enum round round);

/* top is the most rows, or 0. */
void changes_list(const struct changes *changes, uint64_t top, struct output *out);

/* A line on standard error. */
void changes_summarize(const struct changes *changes);

void changes_free(struct changes *changes);

#endif
