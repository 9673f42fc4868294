/* Temporal traces: the functions of a run, in the order in which each was first called. */
#ifndef PROF_ORDER_TRACES_H
#define PROF_ORDER_TRACES_H

#include "base/alloc.h"
#include "base/error.h"
#include "base/map.h"
#include "stream/record.h"

/* The sizes of functions are not in a profile, so this stands in for a page. */
enum { PAGE_FUNCTIONS = 32 };

struct trace {
	const uint32_t *steps; /* indices of functions */
	uint32_t length;
	uint64_t weight, times;
};

typedef ARRAY(struct trace) trace_list;

/* Starts zeroed. */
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

/* Makes test traces of the last count, which must leave one for training. */
bool traces_hold_out(struct traces *traces, uint64_t count, struct error *error);

/*
 * The pages that a test trace has touched so far, summed over its steps and over the traces.
 * Steps to functions that are not in the order do not count.
 */
uint64_t traces_fault_area(const struct traces *traces, const uint32_t *order, size_t count);

void traces_free(struct traces *traces);

#endif
