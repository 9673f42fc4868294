/*
 * The estimate for one function, as a flow through its graph. The unit of flow is so many runs that
 * an instruction which touches memory would expect one sample.
 */
#ifndef PROF_SYMBOLIZE_ESTIMATE_ROUTINE_H
#define PROF_SYMBOLIZE_ESTIMATE_ROUTINE_H

#include "graph.h"
#include "network.h"

/* A call or tail call of a function in the same module. */
struct call {
	struct routine *callee;
	uint32_t instruction;
	uint32_t arc; /* whose flow is how often the instruction calls */
	bool is_direct;
	double share; /* the part of that flow that goes to this callee */
	double flow;  /* that part, when the callee's calls were last added up */
};

struct indirect_call {
	uint32_t instruction, arc;
	const struct routine *usual_callee; /* the one that most stacks show, or NULL */
	double usual_stacks;
};

struct routine {
	struct function *function; /* its counts are samples until the very end */
	bool may_return;
	double scale; /* so many samples count as one; it is the same throughout a module */

	/* These are empty until routine_start. */
	struct graph graph;
	struct arc *arcs; /* one for each edge, and then one through each block but OUTSIDE */
	bool *is_live;	  /* for each arc, whether it is taken to have run at all */
	ARRAY(struct call) calls;
	ARRAY(struct indirect_call) indirect_calls; /* by address; each target joins the calls */

	/* What the callers say of it. */
	double called;	     /* the flow of the known calls */
	bool is_called_live; /* one of those is live */
	double stacks;	     /* the sampled stacks in which it was called */
	uint64_t call_count; /* the final count of all known calls */
};

/* Makes a first guess, once the graph is built and the scale is set. */
void routine_start(struct routine *routine);

/* Improves the flows, with what is known so far of the callers and callees. */
void routine_refine(struct routine *routine, struct network *scratch);

uint64_t routine_block_samples(const struct routine *routine, size_t number);
void routine_free(struct routine *routine);

static inline uint32_t
block_arc(const struct routine *routine, size_t block)
{
	return (uint32_t)(routine->graph.edges.len + block - DISPATCH);
}

static inline size_t
routine_arc_count(const struct routine *routine)
{
	return block_arc(routine, routine->graph.blocks.len);
}

static inline double
routine_entries(const struct routine *routine)
{
	return routine->arcs ? routine->arcs[0].flow : 0;
}

#endif
