/* The instrumented functions that may be changed, found by the names that samples give them. */
#ifndef PROF_SUPPLEMENT_CANDIDATES_H
#define PROF_SUPPLEMENT_CANDIDATES_H

#include "samples/tree.h"

struct candidate {
	struct span name;
	struct record *record; /* NULL if this stands for several static functions of one name */
	uint64_t entries, hottest_line; /* as sampled */
	bool is_sampled;
};

struct candidates {
	ARRAY(struct candidate *) all;

	bool samples_are_unique; /* their build had -funique-internal-linkage-names */
	struct map by_name, by_symbol;
	struct arena arena;
};

void candidates_init(struct candidates *candidates, const struct trees *samples);

/* The record must be the only one of its name, and must outlive the candidates. */
void candidates_add(struct candidates *candidates, struct record *record);

/* Returns the instrumented function that a sampled name stands for, or NULL. */
struct candidate *candidates_find(const struct candidates *candidates, struct span sampled_name);

void candidates_free(struct candidates *candidates);

#endif
