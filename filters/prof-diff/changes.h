/* How each function's weight differs between profiles A and B, and whether its code does. */
#ifndef PROF_DIFF_CHANGES_H
#define PROF_DIFF_CHANGES_H

#include "report/labels.h"
#include "report/weights.h"

enum side { BEFORE, AFTER, SIDES };

/* One function in both profiles. */
struct change {
	const struct label *label;
	uint64_t weights[SIDES];
	uint64_t code[SIDES]; /* a digest of its hash and number of counters, or 0 if it has none */
	bool is_in[SIDES];
	bool is_stale;
	/* A bit for each kind of record that gives this function a version in B. */
	unsigned versioned_kinds;

	/* losses_find sets the rest. */
	uint64_t lost;		       /* the weight of A that is lost because of this function */
	const struct change *moved_to; /* its new name, if its file has moved */
	bool is_move_target;	       /* it is the new name of another */
	struct sample drifted_line; /* its hottest line that has drifted; the count is 0 if none */
};

/* The comparison of two profiles. Start with a zeroed struct. */
struct changes {
	ARRAY(struct change) functions; /* in the order of their labels */
	struct labels labels;
	weighed_list records[SIDES];
	bool *is_stale_record; /* for each record of A */
	uint64_t totals[SIDES];
	uint64_t stale_weight; /* the weight of the stale records of A */
	uint64_t lost_weight;  /* all the weight of A that is lost; set by losses_find */
	/* Whether any function has a hash or checksum in both profiles, and so could be stale. */
	bool has_versions;
	bool is_absolute; /* the report compares weights, and not their shares of the totals */
};

void changes_find(struct changes *changes, const struct profile pair[SIDES], enum family family,
		  enum round round);

/*
 * Returns the index of a function. A new name is added, as a function that is in neither profile.
 */
size_t changes_index(struct changes *changes, struct span name);

void changes_free(struct changes *changes);

#endif
