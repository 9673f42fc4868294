/*
 * A function that ends by jumping to another leaves no frame on the call stack. This finds the
 * missing frames among the jumps that the samples saw.
 */
#ifndef PROF_SYMBOLIZE_TAIL_CALLS_H
#define PROF_SYMBOLIZE_TAIL_CALLS_H

#include "unwind.h"

/* Starts zeroed. */
struct tail_calls {
	struct map edges;  /* lists of calls by their points, and of jumps by their functions */
	struct map routes; /* by the pair of functions */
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
