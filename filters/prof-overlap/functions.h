/*
 * A table of instrumented functions. It is cheaper than a struct profile, because it sorts nothing.
 */
#ifndef PROF_OVERLAP_FUNCTIONS_H
#define PROF_OVERLAP_FUNCTIONS_H

#include "base/alloc.h"
#include "base/map.h"
#include "profile/sum.h"

struct function {
	uint64_t key; /* computed from the function's name and its CFG hash */
	struct total *total;
};

/* Start with a zeroed struct. Add every function, call functions_index, and then look them up. */
struct functions {
	ARRAY(struct function) all;
	size_t next; /* the index after that of the last function found */
	struct map by_key, by_id;
	struct arena arena;
};

/* Adds a copy of the record. It may reorder the fields of the original. */
void functions_add(struct functions *functions, struct record *record);

/*
 * Builds the index, and sums the records that have the same name and hash. If their numbers of
 * counters or value sites differ, it keeps the first and warns.
 */
void functions_index(struct functions *functions);

/* Returns the function that has the name and hash of like, or NULL. */
const struct record *functions_find(struct functions *functions, const struct record *like);

/* Returns a function of this name, with any hash, or NULL. A name also matches its MD5. */
const struct record *functions_find_name(struct functions *functions, struct span name);

void functions_free(struct functions *functions);

#endif
