/* Instrumented functions to look up. It is lighter than a profile, since nothing is sorted. */
#ifndef PROF_OVERLAP_FUNCTIONS_H
#define PROF_OVERLAP_FUNCTIONS_H

#include "base/alloc.h"
#include "base/diag.h"
#include "base/map.h"
#include "profile/sum.h"

/* Starts zeroed. */
struct functions {
	ARRAY(struct total *) all;
	struct map by_key, by_id;
	struct recurring mismatches;
	struct arena arena;
};

/* Adds to the function of that name and hash, whose first shape stands. May reorder the record. */
void functions_add(struct functions *functions, struct record *record);

/* The function, or NULL. */
const struct record *functions_find(const struct functions *functions, struct span name,
				    uint64_t hash);

/* Any function of this name, be either spelled as an MD5; or NULL. Add nothing afterwards. */
const struct record *functions_find_name(struct functions *functions, struct span name);

/* Also prints the total of the warnings. */
void functions_free(struct functions *functions);

#endif
