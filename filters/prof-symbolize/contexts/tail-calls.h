/*
 * A function that ends by jumping to another leaves no frame on the call stack. This finds the
 * missing frames among the jumps that the samples saw.
 */
#ifndef PROF_SYMBOLIZE_TAIL_CALLS_H
#define PROF_SYMBOLIZE_TAIL_CALLS_H

#include "unwind.h"

/* Starts zeroed. */
struct tail_calls {
	struct map nodes;  /* by the point of a call, or by the function that jumps */
	struct map routes; /* the answers so far, by call and callee */

	/* The state of one search. */
	ARRAY(struct tail_node *) queue;
	ARRAY(const struct tail_edge *) way;
	uint64_t goal;

	struct arena arena;
};

/* The jumps that lead to a function, in order. */
struct route {
	const struct point *jump;
	const struct route *rest;
};

/* Notes a branch, if it is a call or a jump to another function. */
void tail_calls_add(struct tail_calls *tail_calls, const struct taken_branch *branch);

/* Returns the jumps between a call and a function, or NULL unless there is exactly one way. */
const struct route *tail_calls_between(struct tail_calls *tail_calls, const struct point *call,
				       const struct function *callee);

void tail_calls_free(struct tail_calls *tail_calls);

#endif
