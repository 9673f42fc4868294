/* What a comparison of two sample profiles finds, and the report of it. */
#ifndef PROF_OVERLAP_SAMPLE_REPORT_H
#define PROF_OVERLAP_SAMPLE_REPORT_H

#include "report.h"
#include "samples/tree.h"

/* How many things are in both profiles, or in just one. */
struct venn {
	uint64_t both, only[SIDES];
};

/* The comparison of one function, or of the whole program. */
struct figures {
	uint64_t samples[SIDES];
	uint64_t unmatched[SIDES]; /* samples at places that the other profile lacks */
	uint64_t lesser, greater;  /* the sums of each line's smaller count, and of its larger */
	double similarity;
};

/* A function that is reported by itself. */
struct detail {
	struct figures figures;
	const struct frame *root;
};

struct findings {
	struct figures program;
	struct venn functions, hot_functions, hot_blocks;
	ARRAY(struct detail) details;
};

static inline double
fraction(uint64_t part, uint64_t whole)
{
	return share_of((double)part, (double)whole);
}

/* Returns a function's share of the samples of its profile. */
static inline double
weight_of(const struct findings *found, const struct figures *function, enum side side)
{
	return fraction(function->samples[side], found->program.samples[side]);
}

/* Writes the report, with the details sorted hottest first. type is that of the test profile. */
void report_findings(struct report *report, struct findings *found, struct type type);

#endif
