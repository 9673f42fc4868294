/* Temporal traces: the functions of a run, in the order in which each was first called. */
#ifndef PROF_ORDER_TRACES_H
#define PROF_ORDER_TRACES_H

#include "base/alloc.h"
#include "base/error.h"
#include "base/map.h"
#include "stream/record.h"

/* A profile does not give the sizes of functions, so a page is taken to hold this many. */
enum { PAGE_FUNCTIONS = 32 };

struct trace {
	const uint32_t *steps; /* indices of functions */
	uint32_t length;
	uint64_t weight, times;
};

typedef ARRAY(struct trace) trace_list;

/* Start with a zeroed struct. */
struct traces {
	trace_list training, test;
	ARRAY(struct span) names; /* of the functions, by index */

	uint32_t steps; /* in all traces */
	struct map by_spelling, by_id;
	struct arena arena;
};

/* Appends a trace record to the training traces. */
bool traces_add(struct traces *traces, const struct record *record, bool use_weight,
		struct error *error);

/* Moves the last count traces from training to test. Fails if none would be left for training. */
bool traces_hold_out(struct traces *traces, uint64_t count, struct error *error);

/*
 * Returns the area under the page fault curve: the number of pages touched so far, summed over each
 * step of each test trace. Steps to functions that are not in the order are skipped.
 */
uint64_t traces_fault_area(const struct traces *traces, const uint32_t *order, size_t count);

void traces_free(struct traces *traces);

#endif
