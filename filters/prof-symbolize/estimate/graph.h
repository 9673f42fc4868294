/* The control-flow graph of a function, from its machine code. */
#ifndef PROF_SYMBOLIZE_ESTIMATE_GRAPH_H
#define PROF_SYMBOLIZE_ESTIMATE_GRAPH_H

#include "../module.h"

/*
 * Two blocks have no instructions. The function is entered from OUTSIDE, and returns there. All
 * indirect jumps lead to DISPATCH, and it leads to all their targets, so that an interpreter with a
 * jump in each of its cases has few edges.
 */
enum { OUTSIDE, DISPATCH, FIRST_BLOCK };

struct block {
	uint32_t first, end; /* its instructions; padding is in no block */
};

struct edge {
	uint32_t from, to;
	bool is_rare; /* such as the way into a landing pad, or out through a trap */
};

/* Edge 0 leads to the entry. Every block with code lies on a path from OUTSIDE back to it. */
struct graph {
	ARRAY(struct block) blocks;
	ARRAY(struct edge) edges;
	bool has_cases; /* DISPATCH leads to some of its blocks */
};

/* Tells whether a call to an address may return. */
typedef bool returns_test(void *context, uint64_t address);

/* Fills a zeroed graph. */
void graph_build(struct graph *graph, struct module *module, const struct function *function,
		 returns_test *returns, void *context);
void graph_free(struct graph *graph);

/* Whether a function has a return, or a jump that may be a tail call. */
bool function_may_return(const struct function *function);

/* The edges at each block: those of block b are edges[starts[b]] up to edges[starts[b + 1]]. */
struct adjacency {
	uint32_t *starts, *edges;
};

enum direction { FORWARD, BACKWARD };

/* Lists the edges that leave each block, or backward those that enter it. */
struct adjacency graph_adjacency(const struct graph *graph, enum direction direction);
void adjacency_free(struct adjacency *adjacency);

#endif
