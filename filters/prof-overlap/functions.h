/* Instrumented functions to look up. It is lighter than a profile, since nothing is sorted. */
#ifndef PROF_OVERLAP_FUNCTIONS_H
#define PROF_OVERLAP_FUNCTIONS_H

#include "base/alloc.h"
#include "base/map.h"
#include "profile/sum.h"

struct function {
	uint64_t key; /* the hash of its name and hash */
	struct total *total;
};

/* Starts zeroed. Add them all, index them, and then look them up. */
struct functions {
	ARRAY(struct function) all;
	size_t next; /* the one after the last that was found */
	struct map by_key, by_id;
	struct arena arena;
};

/* May reorder the record's fields. */
void functions_add(struct functions *functions, struct record *record);

/* Sums those of one name and hash. The first shape stands, with a warning. */
void functions_index(struct functions *functions);

/* The function with this name and hash, or NULL. */
const struct record *functions_find(struct functions *functions, const struct record *like);

/* Any function of this name, be either spelled as an MD5; or NULL. */
const struct record *functions_find_name(struct functions *functions, struct span name);

void functions_free(struct functions *functions);

#endif
