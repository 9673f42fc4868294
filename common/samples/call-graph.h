/*
 * The functions of a profile and their calls, to put callers first when deciding what is inlined.
 */
#ifndef SAMPLES_CALL_GRAPH_H
#define SAMPLES_CALL_GRAPH_H

#include "samples/tree.h"

struct graph_function {
	struct span name;
	ARRAY(void *) copies; /* for the user: the parts of the profile that are this function's */

	struct graph_call *calls, *callers;
	struct graph_call *pending;   /* the next call that a search is to follow */
	struct graph_function *cycle; /* one of the functions that can all reach each other */
	struct graph_function
	    *joined; /* leads toward the one that stands for its part of the cycle */
	size_t unplaced_callers;
	size_t visit; /* when the search first came to it, counting from 1 */
	bool is_placed;
};

/* Starts zeroed. */
struct call_graph {
	ARRAY(struct graph_function *) order; /* as they were added, until they are sorted */
	struct map by_name;
	struct arena arena;
};

/* Finds a function, or adds it. */
struct graph_function *call_graph_function(struct call_graph *graph, struct span name);

void call_graph_add_call(struct call_graph *graph, struct graph_function *caller,
			 struct graph_function *callee, uint64_t count);

/* Puts callers first, except where there is recursion. A graph can be sorted once. */
void call_graph_sort(struct call_graph *graph);

/*
 * The same, but it ignores two functions' calls unless they add up to at least min_count, and it
 * settles recursion in favour of the most frequent calls.
 */
void call_graph_sort_by_count(struct call_graph *graph, uint64_t min_count);

void call_graph_free(struct call_graph *graph);

#endif
