#include "formats/gcov/bounds.h"

#include "base/hash.h"

#define UNBOUNDED UINT64_MAX

/* The work is quadratic, so it stops after this many arcs. What is proved by then holds. */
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
	bool may_leak; /* it may be entered, and never left */
};

struct bounds {
	struct gcno_graph graph; /* a copy that also has the lost arcs, as if they had counters */
	struct flow flow;	 /* of that graph */
	struct range *arcs;
	struct bounded_block *blocks;
	uint64_t steps;
	bool is_contradicted;
};

/* Counts the blocks that ran, and that arcs with counts lead to without passing through a block. */
static uint32_t
count_reached(struct flow *flow, uint32_t avoided)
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

			if (next->last_search == flow->searches || !flow->arcs.items[at])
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
	return count_reached(flow, BLOCK_EXIT) == ran;
}

/* A block that splits an arc has no way in and one way out, and follows the block that it left. */
static void
restore_lost_arcs(struct gcno_graph *whole, const struct gcno_graph *graph)
{
	const uint32_t *first = graph->first_arc.items;
	bool *is_lost = xcalloc(graph->nblocks + (size_t)1, sizeof *is_lost);

	for (uint32_t i = BLOCK_EXIT + 2; i < graph->nblocks; i++)
		is_lost[i] = first[i + 1] - first[i] == 1;
	for (size_t i = 0; i < graph->arcs.len; i++)
		is_lost[graph->arcs.items[i].to] = false;
	*whole = (struct gcno_graph){.nblocks = graph->nblocks, .ncounters = graph->ncounters};
	for (uint32_t block = 0; block < graph->nblocks; block++) {
		*ARRAY_PUSH(whole->first_arc) = (uint32_t)whole->arcs.len;
		for (uint32_t at = first[block]; at < first[block + 1]; at++)
			*ARRAY_PUSH(whole->arcs) = graph->arcs.items[at];
		for (uint32_t to = block + 1; is_lost[to] && !is_lost[block]; to++)
			*ARRAY_PUSH(whole->arcs) =
			    (struct gcno_arc){block, to, .counter = whole->ncounters++};
	}
	*ARRAY_PUSH(whole->first_arc) = (uint32_t)whole->arcs.len;
	free(is_lost);
}

static bool
is_lost_arc(const struct gcno_arc *arc, const struct gcno_graph *noted)
{
	return !(arc->flags & ARC_ON_TREE) && arc->counter >= noted->ncounters;
}

static void
clear_bounds(struct bounds *bounds)
{
	for (uint32_t i = 0; i < bounds->graph.nblocks; i++)
		bounds->blocks[i] = (struct bounded_block){.count = {i == BLOCK_ENTRY, UNBOUNDED}};
	for (size_t i = 0; i < bounds->graph.arcs.len; i++)
		bounds->arcs[i] = (struct range){0, UNBOUNDED};
	bounds->is_contradicted = false;
}

/*
 * Supposes that every call returned. An arc then has its count from flow, unless that changes when
 * the lost arcs get arbitrary counts.
 */
static void
start_without_leaks(struct bounds *bounds, const struct flow *flow, const uint64_t *counters)
{
	const struct gcno_graph *graph = &bounds->graph;
	uint64_t *trial = xmalloc_array(graph->ncounters, sizeof *trial), dice = 1;
	const uint64_t *count = flow->arcs.items;

	clear_bounds(bounds);
	for (uint32_t i = 0; i < graph->ncounters; i++)
		trial[i] = i < flow->graph->ncounters ? counters[i] : random_next(&dice);
	flow_solve(&bounds->flow, graph, trial);
	for (size_t i = 0; i < graph->arcs.len; i++) {
		if (is_lost_arc(&graph->arcs.items[i], flow->graph))
			continue;
		if (*count == bounds->flow.arcs.items[i]) {
			bounds->arcs[i] = (struct range){*count, *count};
			bounds->is_contradicted |= *count > INT64_MAX;
		}
		count++;
	}
	free(trial);
}

/* The counter of a block's only arc is at the start of the block, so it counts the block. */
static void
start_with_leaks(struct bounds *bounds, const struct gcno_graph *noted, const uint64_t *counters)
{
	const struct gcno_graph *graph = &bounds->graph;

	clear_bounds(bounds);
	for (size_t i = 0; i < noted->runs.len; i++)
		bounds->blocks[noted->runs.items[i].block].may_leak = true;
	for (size_t i = 0; i < graph->arcs.len; i++) {
		const struct gcno_arc *arc = &graph->arcs.items[i];
		const uint32_t *first = &graph->first_arc.items[arc->from];
		struct range *counted =
		    first[1] - first[0] == 1 ? &bounds->blocks[arc->from].count : &bounds->arcs[i];

		if (!(arc->flags & ARC_ON_TREE) && !is_lost_arc(arc, noted))
			*counted = (struct range){counters[arc->counter], counters[arc->counter]};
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

/* Returns whether the range has changed. A contradiction shrinks it to one of its ends. */
static bool
narrow(struct bounds *bounds, struct range *range, uint64_t least, uint64_t most)
{
	const struct range old = *range;

	bounds->is_contradicted |= MAX(old.least, least) > MIN(old.most, most);
	range->least = MIN(MAX(old.least, least), old.most);
	range->most = MAX(MIN(old.most, most), range->least);
	return range->least != old.least || range->most != old.most;
}

/* A side's arcs add up to at most the block's count, and to all of it if is_whole. */
static bool
narrow_block(struct bounds *bounds, struct range *count, const struct side *side, bool is_whole)
{
	return narrow(bounds, count, side->sum.least,
		      is_whole && !side->unbounded ? side->sum.most : UNBOUNDED);
}

/* An arc gets what the other arcs of its side leave. It was added to the side as old. */
static bool
narrow_arc(struct bounds *bounds, struct range *arc, struct range old, struct range count,
	   const struct side *side, bool is_whole)
{
	const bool is_unbounded = old.most == UNBOUNDED;
	const uint64_t others_least = side->sum.least - old.least;
	const uint64_t others_most = side->sum.most - (is_unbounded ? 0 : old.most);

	return narrow(
	    bounds, arc,
	    is_whole && side->unbounded == is_unbounded ? saturating_sub(count.least, others_most)
							: 0,
	    count.most == UNBOUNDED ? UNBOUNDED : saturating_sub(count.most, others_least));
}

/* Lets each block and its arcs narrow each other's ranges once. Returns whether any did. */
static bool
narrow_all(struct bounds *bounds)
{
	const struct gcno_graph *graph = &bounds->graph;
	struct bounded_block *blocks = bounds->blocks;
	bool has_changed = false;

	for (uint32_t i = 0; i < graph->nblocks; i++)
		blocks[i].in = blocks[i].out = (struct side){0};
	for (size_t i = 0; i < graph->arcs.len; i++) {
		add_to_side(&blocks[graph->arcs.items[i].from].out, bounds->arcs[i]);
		add_to_side(&blocks[graph->arcs.items[i].to].in, bounds->arcs[i]);
	}
	for (uint32_t i = 0; i < graph->nblocks; i++) {
		has_changed |=
		    narrow_block(bounds, &blocks[i].count, &blocks[i].in, i != BLOCK_ENTRY);
		has_changed |= narrow_block(bounds, &blocks[i].count, &blocks[i].out,
					    i != BLOCK_EXIT && !blocks[i].may_leak);
	}
	for (size_t i = 0; i < graph->arcs.len; i++) {
		const struct bounded_block *from = &blocks[graph->arcs.items[i].from];
		const struct bounded_block *to = &blocks[graph->arcs.items[i].to];
		const struct range old = bounds->arcs[i];

		has_changed |= narrow_arc(bounds, &bounds->arcs[i], old, from->count, &from->out,
					  !from->may_leak);
		has_changed |= narrow_arc(bounds, &bounds->arcs[i], old, to->count, &to->in, true);
	}
	return has_changed;
}

static bool
may_visit_all_arcs(struct bounds *bounds)
{
	bounds->steps += bounds->graph.arcs.len + bounds->graph.nblocks;
	return bounds->steps < MOST_STEPS;
}

/* Narrows the ranges as far as they go, and shows count_reached which arcs may have run. */
static void
settle(struct bounds *bounds)
{
	const struct gcno_graph *graph = &bounds->graph;

	/* In a loop, the ranges may narrow by a little in each of very many rounds. */
	for (uint64_t round = 0; round <= (uint64_t)2 * graph->nblocks; round++)
		if (!narrow_all(bounds) || !may_visit_all_arcs(bounds))
			break;
	for (size_t i = 0; i < graph->arcs.len; i++)
		bounds->flow.arcs.items[i] = bounds->arcs[i].most;
	for (uint32_t i = 0; i < graph->nblocks; i++)
		bounds->flow.blocks.items[i].entered = bounds->blocks[i].count.least;
}

/* Sums cannot show that a loop was entered, but a block on every way to one that ran has run. */
static void
require_ways_in(struct bounds *bounds)
{
	const uint32_t reached = count_reached(&bounds->flow, BLOCK_EXIT);
	uint32_t ran = 0;

	for (uint32_t i = BLOCK_EXIT + 1; i < bounds->graph.nblocks; i++) {
		struct range *count = &bounds->blocks[i].count;

		ran += count->least != 0;
		if (!count->least && count->most && may_visit_all_arcs(bounds) &&
		    count_reached(&bounds->flow, i) < reached)
			count->least = 1;
	}
	bounds->is_contradicted |= reached < ran;
}

static void
solve(struct bounds *bounds)
{
	settle(bounds);
	require_ways_in(bounds);
	settle(bounds);
}

void
flow_bound(struct flow *flow, const uint64_t *counters)
{
	const struct gcno_graph *noted = flow->graph;
	struct bounds bounds = {0};

	if (!counters || is_consistent(flow))
		return;
	restore_lost_arcs(&bounds.graph, noted);
	bounds.arcs = xcalloc(bounds.graph.arcs.len, sizeof *bounds.arcs);
	bounds.blocks = xcalloc(noted->nblocks, sizeof *bounds.blocks);
	start_without_leaks(&bounds, flow, counters);
	solve(&bounds);
	if (bounds.is_contradicted) {
		start_with_leaks(&bounds, noted, counters);
		solve(&bounds);
	}
	for (size_t i = 0, kept = 0; i < bounds.graph.arcs.len; i++)
		if (!is_lost_arc(&bounds.graph.arcs.items[i], noted))
			flow->arcs.items[kept++] = bounds.arcs[i].least;
	for (uint32_t i = 0; i < noted->nblocks; i++)
		flow->blocks.items[i].entered = flow->blocks.items[i].left =
		    bounds.blocks[i].count.least;
	flow->has_lower_bounds = true;
	gcno_graph_free(&bounds.graph);
	flow_free(&bounds.flow);
	free(bounds.arcs);
	free(bounds.blocks);
}
