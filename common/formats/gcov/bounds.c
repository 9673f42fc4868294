#include "formats/gcov/bounds.h"

#define UNBOUNDED UINT64_MAX

/* The work is quadratic, so it stops after visiting this many arcs. What is proved by then holds.
 */
enum { MOST_STEPS = 1 << 26 };

struct range {
	uint64_t least, most;
};

/* The sum of the arcs into a block, or out of it. most leaves out those that are unbounded. */
struct side {
	struct range sum;
	uint32_t unbounded;
};

struct bounded_block {
	struct range count;
	struct side in, out;
	bool has_code; /* so it may be entered, and never left */
};

struct bounds {
	const struct gcno_graph *graph;
	struct range *arcs;
	struct bounded_block *blocks;
	uint64_t steps;
};

/* Counts the blocks that ran and can be reached from the entry without passing through one block.
 */
static uint32_t
count_reached(struct flow *flow, uint32_t avoided, const struct range *arcs)
{
	const struct gcno_graph *graph = flow->graph;
	uint32_t reached = 0;

	flow->searches++;
	flow->blocks.items[avoided].last_search = flow->searches;
	flow->path.len = 0;
	*ARRAY_PUSH(flow->path) = BLOCK_ENTRY;
	while (flow->path.len) {
		const uint32_t block = flow->path.items[--flow->path.len];

		for (uint32_t at = graph->first_arc.items[block];
		     at < graph->first_arc.items[block + 1]; at++) {
			struct flow_block *next = &flow->blocks.items[graph->arcs.items[at].to];

			if (next->last_search == flow->searches ||
			    !(arcs ? arcs[at].most : flow->arcs.items[at]))
				continue;
			next->last_search = flow->searches;
			reached += next->entered != 0;
			*ARRAY_PUSH(flow->path) = graph->arcs.items[at].to;
		}
	}
	return reached;
}

/* No run can give a negative count, an unbalanced block, or a loop that nothing entered. */
static bool
is_consistent(struct flow *flow)
{
	uint32_t ran = 0;

	for (size_t i = 0; i < flow->graph->arcs.len; i++)
		if (flow->arcs.items[i] > INT64_MAX)
			return false;
	for (uint32_t i = BLOCK_EXIT + 1; i < flow->graph->nblocks; i++) {
		if (flow->blocks.items[i].entered != flow->blocks.items[i].left)
			return false;
		ran += flow->blocks.items[i].entered != 0;
	}
	return count_reached(flow, BLOCK_EXIT, NULL) == ran;
}

/* The counter of a block's only arc is at the start of the block, so it counts the block. */
static void
start_bounds(struct bounds *bounds, const uint64_t *counters)
{
	const struct gcno_graph *graph = bounds->graph;

	for (uint32_t i = 0; i < graph->nblocks; i++)
		bounds->blocks[i].count.most = UNBOUNDED;
	for (size_t i = 0; i < graph->runs.len; i++)
		bounds->blocks[graph->runs.items[i].block].has_code = true;
	for (size_t i = 0; i < graph->arcs.len; i++) {
		const struct gcno_arc *arc = &graph->arcs.items[i];
		const uint32_t *first = &graph->first_arc.items[arc->from];

		bounds->arcs[i].most = UNBOUNDED;
		if (!(arc->flags & ARC_ON_TREE))
			*(first[1] - first[0] == 1 ? &bounds->blocks[arc->from].count
						   : &bounds->arcs[i]) =
			    (struct range){counters[arc->counter], counters[arc->counter]};
	}
}

static void
add_to_side(struct side *side, struct range arc)
{
	side->sum.least = saturating_add(side->sum.least, arc.least);
	if (arc.most == UNBOUNDED)
		side->unbounded++;
	else
		side->sum.most = saturating_add(side->sum.most, arc.most);
}

/* Returns whether the range has changed. */
static bool
narrow(struct range *range, uint64_t least, uint64_t most)
{
	const struct range old = *range;

	*range = (struct range){MAX(old.least, least), MIN(old.most, most)};
	return range->least != old.least || range->most != old.most;
}

/* A side's arcs add up to at most the block's count, and to all of it if is_whole. */
static bool
narrow_block(struct range *count, const struct side *side, bool is_whole)
{
	return narrow(count, side->sum.least,
		      is_whole && !side->unbounded ? side->sum.most : UNBOUNDED);
}

/* An arc gets what the other arcs of its side leave. It was added to the side as old. */
static bool
narrow_arc(struct range *arc, struct range old, struct range count, const struct side *side,
	   bool is_whole)
{
	const bool is_unbounded = old.most == UNBOUNDED;
	const uint64_t others_least = side->sum.least - old.least;
	const uint64_t others_most = side->sum.most - (is_unbounded ? 0 : old.most);

	return narrow(
	    arc,
	    is_whole && side->unbounded == is_unbounded ? saturating_sub(count.least, others_most)
							: 0,
	    count.most == UNBOUNDED ? UNBOUNDED : saturating_sub(count.most, others_least));
}

/* Lets each block and its arcs narrow each other's ranges once. Returns whether any did. */
static bool
narrow_all(struct bounds *bounds)
{
	const struct gcno_graph *graph = bounds->graph;
	struct bounded_block *blocks = bounds->blocks;
	bool has_changed = false;

	for (uint32_t i = 0; i < graph->nblocks; i++)
		blocks[i].in = blocks[i].out = (struct side){0};
	for (size_t i = 0; i < graph->arcs.len; i++) {
		add_to_side(&blocks[graph->arcs.items[i].from].out, bounds->arcs[i]);
		add_to_side(&blocks[graph->arcs.items[i].to].in, bounds->arcs[i]);
	}
	for (uint32_t i = 0; i < graph->nblocks; i++) {
		has_changed |= narrow_block(&blocks[i].count, &blocks[i].in, i != BLOCK_ENTRY);
		has_changed |= narrow_block(&blocks[i].count, &blocks[i].out,
					    i != BLOCK_EXIT && !blocks[i].has_code);
	}
	for (size_t i = 0; i < graph->arcs.len; i++) {
		const struct bounded_block *from = &blocks[graph->arcs.items[i].from];
		const struct bounded_block *to = &blocks[graph->arcs.items[i].to];
		const struct range old = bounds->arcs[i];

		has_changed |=
		    narrow_arc(&bounds->arcs[i], old, from->count, &from->out, !from->has_code);
		has_changed |= narrow_arc(&bounds->arcs[i], old, to->count, &to->in, true);
	}
	return has_changed;
}

static bool
may_visit_all_arcs(struct bounds *bounds)
{
	bounds->steps += bounds->graph->arcs.len + bounds->graph->nblocks;
	return bounds->steps < MOST_STEPS;
}

/* Narrows the ranges as far as they go, and gives the flow their lower ends. */
static void
settle(struct bounds *bounds, struct flow *flow)
{
	const struct gcno_graph *graph = bounds->graph;

	/* Counters that threads raced on can contradict each other, and then never settle. */
	for (uint64_t round = 0; round <= (uint64_t)2 * graph->nblocks; round++)
		if (!narrow_all(bounds) || !may_visit_all_arcs(bounds))
			break;
	for (size_t i = 0; i < graph->arcs.len; i++)
		flow->arcs.items[i] = bounds->arcs[i].least;
	for (uint32_t i = 0; i < graph->nblocks; i++)
		flow->blocks.items[i].entered = flow->blocks.items[i].left =
		    bounds->blocks[i].count.least;
}

/* Sums cannot tell that a loop was entered. But a block ran if it is on every way to one that did.
 */
static void
require_ways_in(struct bounds *bounds, struct flow *flow)
{
	const uint32_t reached = count_reached(flow, BLOCK_EXIT, bounds->arcs);

	for (uint32_t i = BLOCK_EXIT + 1; i < bounds->graph->nblocks; i++) {
		struct range *count = &bounds->blocks[i].count;

		if (!count->least && count->most && may_visit_all_arcs(bounds) &&
		    count_reached(flow, i, bounds->arcs) < reached)
			count->least = 1;
	}
}

void
flow_bound(struct flow *flow, const uint64_t *counters)
{
	const struct gcno_graph *graph = flow->graph;

	if (!counters || is_consistent(flow))
		return;

	struct bounds bounds = {graph, xcalloc(graph->arcs.len, sizeof *bounds.arcs),
				.blocks = xcalloc(graph->nblocks, sizeof *bounds.blocks)};

	start_bounds(&bounds, counters);
	narrow(&bounds.blocks[BLOCK_ENTRY].count, 1, UNBOUNDED);
	settle(&bounds, flow);
	require_ways_in(&bounds, flow);
	settle(&bounds, flow);
	flow->has_lower_bounds = true;
	free(bounds.arcs);
	free(bounds.blocks);
}
