/* What reports and comparisons add up: weights that count no sample twice. */
#ifndef REPORT_WEIGHTS_H
#define REPORT_WEIGHTS_H

#include "profile/profile.h"
#include "stream/path.h"

struct weighed {
	struct record *record;
	/*
	 * The record's own weight: the sum of its counters, its bytes, or its samples less those of
	 * its inlinees.
	 */
	uint64_t own;
	struct weighed *inliner; /* the nearest frame that it is inlined into, or NULL */
};

typedef ARRAY(struct weighed) weighed_list;

/*
 * Weighs the records of a family that have counts, in the profile's order. The caller frees items.
 */
weighed_list weigh_records(const struct profile *profile, enum family family);

/* Does the same for part of a profile. The part must hold all frames of each of its functions. */
weighed_list weigh_some(struct record *const *records, size_t count, enum family family);

/*
 * Context-sensitive PGO counts the same run twice, in ir records and in cs records, so a report
 * takes one round or the other.
 */
enum round { ROUND_FIRST, ROUND_CS };

/* Whether the profile has counters from that round. */
bool profile_has_round(const struct profile *profile, enum round round);

/* Like weigh_records, but leaves out the counters of the other round. */
weighed_list weigh_round(const struct profile *profile, enum family family, enum round round);

typedef ARRAY(struct step) step_list;

/* Sets steps to the functions on a record's stack, outermost first. */
void record_stack(step_list *steps, const struct record *record);

/* Returns the innermost function of a record's stack, which is the one whose code was counted. */
struct span record_function(const struct record *record);

#endif
