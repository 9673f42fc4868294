/* What reports and comparisons add up: weights that count no sample twice. */
#ifndef REPORT_WEIGHTS_H
#define REPORT_WEIGHTS_H

#include "profile/profile.h"
#include "stream/path.h"

struct weighed {
	struct record *record;
	uint64_t own; /* the sum of its counters, its bytes, or its total less inlinees' */
	struct weighed *inliner; /* the nearest frame above it that the profile has, or NULL */
};

typedef ARRAY(struct weighed) weighed_list;

/* A family's records, less facts, in the profile's order. The caller frees items. */
weighed_list weigh_records(const struct profile *profile, enum family family);

/* The same for a stretch of them that parts no function's frames. */
weighed_list weigh_some(struct record *const *records, size_t count, enum family family);

/*
 * Context-sensitive PGO counts the same run twice, in ir records and in cs records, so a report
 * takes one round or the other.
 */
enum round { ROUND_FIRST, ROUND_CS };

/* Whether the profile has counters from that round. */
bool profile_has_round(const struct profile *profile, enum round round);

/* weigh_records, less the counters of the other round. */
weighed_list weigh_round(const struct profile *profile, enum family family, enum round round);

typedef ARRAY(struct step) step_list;

/* Sets steps to the functions on a record's stack, outermost first. */
void record_stack(step_list *steps, const struct record *record);

/* The innermost of them: the function whose code was counted. */
struct span record_function(const struct record *record);

#endif
