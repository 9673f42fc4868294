/* The options of prof-overlap: what to compare, and which functions to report on one by one. */
#ifndef PROF_OVERLAP_OVERLAP_H
#define PROF_OVERLAP_OVERLAP_H

#include "profile/summary.h"

struct overlap_options {
	const char *function;  /* or NULL */
	uint64_t value_cutoff; /* or COUNT_UNSET */
	uint64_t similarity_cutoff;
	struct threshold hot;
	bool context_summary, cs;
};

/* Whether --function selects this name. options->function must not be NULL. */
static inline bool
is_named(const struct overlap_options *options, struct span raw_name)
{
	return *options->function && span_find(raw_name, span_of(options->function)) != SPAN_ABSENT;
}

#endif
