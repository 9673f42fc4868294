/* The comparisons of the two families. */
#ifndef PROF_OVERLAP_OVERLAP_H
#define PROF_OVERLAP_OVERLAP_H

#include "profile/profile.h"
#include "profile/summary.h"
#include "report.h"

struct overlap_options {
	const char *function;  /* or NULL */
	uint64_t value_cutoff; /* or COUNT_UNSET */
	uint64_t similarity_cutoff;
	struct threshold hot;
	bool cs, first;
};

static inline bool
is_named(const struct overlap_options *options, struct span raw_name)
{
	return options->function && *options->function &&
	       span_find(raw_name, span_of(options->function)) != SPAN_ABSENT;
}

/* Counters, and then each kind of value. */
enum { EDGES, COUNT_KINDS = 1 + VALUE_KINDS };

struct sums {
	double of[COUNT_KINDS];
};

/* A count that both profiles have. Two zeros end a function or a value site. */
struct pair {
	double of[SIDES];
};

typedef ARRAY(struct pair) pair_list;

struct target {
	uint64_t site; /* with the kind of count above it */
	uint64_t id, count;
};

typedef ARRAY(struct target) target_list;

/* Functions of the test profile that have no counterpart. */
struct unmatched {
	uint64_t functions;
	struct sums sums;
};

/*
 * Holds the base profile, and takes the test profile a record at a time. A score needs both
 * totals, so until the end it keeps the counts that can add to one: those that neither has as 0.
 * Starts zeroed, but for the first two.
 */
struct instr_overlap {
	const struct overlap_options *options;
	struct report *report;

	const struct profile *base;
	struct map by_shape, by_id;
	struct sums totals[SIDES];
	pair_list pairs[COUNT_KINDS];
	uint64_t matched;
	struct unmatched mismatched, unique;

	target_list targets[SIDES];
	struct buf raw_name;
};

/* In this order. All of them pass over records of other families. */
void instr_count_base(struct instr_overlap *overlap, const struct record *record);
void instr_set_base(struct instr_overlap *overlap, const struct profile *base);
void instr_add_test(struct instr_overlap *overlap, const struct record *record);
/* Gives the edge overlap, from 0 to 1. */
double instr_finish(struct instr_overlap *overlap);
void instr_free(struct instr_overlap *overlap);

/* Writes the whole report, and gives the similarity, from 0 to 1. */
double sample_overlap(struct report *report, struct profile profiles[SIDES],
		      const struct overlap_options *options, struct error *error);

#endif
