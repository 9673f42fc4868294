/*
 * Finds the likeliest flow through a network, in which as much leaves each node as enters it.
 *
 * If each unit of an arc's flow yields `exposure` samples on average, and `samples` were seen, the
 * logarithm of their Poisson likelihood is samples * log(flow) - exposure * flow. The sum of that
 * over all arcs is concave, so Newton's method finds its maximum. Only the basic operations of
 * arithmetic are used, which give the same bits on every machine.
 */
#ifndef PROF_SYMBOLIZE_ESTIMATE_NETWORK_H
#define PROF_SYMBOLIZE_ESTIMATE_NETWORK_H

#include <stdint.h>

#include "base/alloc.h"

struct arc {
	uint32_t from, to; /* two different nodes */
	double samples, exposure;
	double flow;  /* start it at a positive guess */
	double price; /* samples / flow in the end; start it at 0 */
};

/* Start with it zeroed. It may be prepared again for other arcs. */
struct network {
	ARRAY(struct node) nodes;
	ARRAY(struct link) links;
	ARRAY(uint32_t) order;	    /* the nodes, as they are eliminated */
	ARRAY(uint32_t) arc_links;  /* the link of each arc */
	ARRAY(uint32_t) node_links; /* the links that each node of order has by then */
	ARRAY(uint32_t) pair_links; /* the link that replaces each pair of those */
};

/* Every arc must lie on a path from node 0 back to node 0. */
void network_prepare(struct network *network, const struct arc *arcs, size_t arc_count,
		     size_t node_count);

/* Takes one step toward the maximum. Samples must be positive, and may change between steps. */
void network_step(struct network *network, struct arc *arcs);

void network_free(struct network *network);

#endif
