/* Works out from a function's counters how often each of its arcs, blocks and lines ran. */
#ifndef FORMATS_GCOV_FLOW_H
#define FORMATS_GCOV_FLOW_H

#include "formats/gcov/gcno.h"

/*
 * Counts are unsigned and wrap, so one that racing threads made negative is above INT64_MAX. It is
 * left so until it is reported, because the sums that it is part of may still be right.
 */
struct flow_block {
	uint64_t entered, left; /* the counts of the arcs into it, and out of it */

	/* While solving: how many of its arcs have no count yet, and the XOR of their indexes. */
	uint32_t unknown, unknown_arcs;

	/* While counting a line. */
	uint32_t times_listed;
	uint64_t last_search; /* the search for a loop that last reached it */
	bool closes_loop;
};

/* Starts zeroed, and may be used for one function after another. */
struct flow {
	const struct gcno_graph *graph;
	ARRAY(uint64_t) arcs;
	ARRAY(struct flow_block) blocks;
	bool has_lower_bounds; /* in place of counts that add up; see bounds.h */

	ARRAY(uint64_t) unclaimed; /* of each arc's count, what no loop has accounted for */
	ARRAY(uint32_t) path;	   /* the stack of a search */
	uint64_t searches;
};

/* Takes graph->ncounters counters, or NULL for a function that never ran. */
void flow_solve(struct flow *flow, const struct gcno_graph *graph, const uint64_t *counters);

/*
 * Returns the count of a line that these blocks belong to: how often control came to them from
 * elsewhere, and how often it went round a loop among them.
 */
uint64_t flow_count_line(struct flow *flow, const uint32_t *blocks, size_t count);

void flow_free(struct flow *flow);

#endif
