#include "formats/gcov/flow.h"

static void
set_arc(struct flow *flow, uint32_t index, uint64_t count)
{
	const struct gcno_arc *arc = &flow->graph->arcs.items[index];

	flow->arcs.items[index] = count;
	flow->blocks.items[arc->from].left += count;
	flow->blocks.items[arc->to].entered += count;
}

/* Notes at both ends of an arc that it has no count yet, or with a step of -1 that it now has. */
static void
mark_unknown(struct flow *flow, uint32_t index, int step)
{
	const struct gcno_arc *arc = &flow->graph->arcs.items[index];
	struct flow_block *from = &flow->blocks.items[arc->from],
			  *to = &flow->blocks.items[arc->to];

	from->unknown += (uint32_t)step;
	from->unknown_arcs ^= index;
	to->unknown += (uint32_t)step;
	to->unknown_arcs ^= index;
}

/*
 * A block is left as often as it is entered, so its last unknown arc gets the difference. The arcs
 * without counters form a tree, so that may in turn leave just one unknown at the arc's other end.
 * Nothing enters the entry block or leaves the exit block, so those two settle nothing.
 */
static void
settle_from(struct flow *flow, uint32_t number)
{
	while (number > BLOCK_EXIT && flow->blocks.items[number].unknown == 1) {
		const struct flow_block *block = &flow->blocks.items[number];
		const uint32_t index = block->unknown_arcs;
		const struct gcno_arc *arc = &flow->graph->arcs.items[index];
		const bool leaves = arc->from == number;

		set_arc(flow, index,
			leaves ? block->entered - block->left : block->left - block->entered);
		mark_unknown(flow, index, -1);
		number = leaves ? arc->to : arc->from;
	}
}

void
flow_solve(struct flow *flow, const struct gcno_graph *graph, const uint64_t *counters)
{
	flow->graph = graph;
	flow->has_lower_bounds = false;
	ARRAY_RESERVE(flow->arcs, graph->arcs.len + 1);
	ARRAY_RESERVE(flow->unclaimed, graph->arcs.len + 1);
	ARRAY_RESERVE(flow->blocks, graph->nblocks);
	memset(flow->arcs.items, 0, graph->arcs.len * sizeof *flow->arcs.items);
	memset(flow->blocks.items, 0, graph->nblocks * sizeof *flow->blocks.items);
	if (!counters)
		return;
	for (uint32_t i = 0; i < graph->arcs.len; i++) {
		if (graph->arcs.items[i].flags & ARC_ON_TREE)
			mark_unknown(flow, i, 1);
		else
			set_arc(flow, i, counters[graph->arcs.items[i].counter]);
	}
	for (uint32_t block = 0; block < graph->nblocks; block++)
		settle_from(flow, block);
	flow->blocks.items[BLOCK_ENTRY].entered = flow->blocks.items[BLOCK_ENTRY].left;
}

static bool
is_positive(uint64_t count)
{
	return count && count <= INT64_MAX;
}

/*
 * Searches depth first for a loop that starts at a block, stays in the line's blocks from that one
 * on, and has some count unclaimed on every arc. Leaves its arcs in flow->path.
 */
static bool
find_loop(struct flow *flow, uint32_t start)
{
	const struct gcno_arc *arcs = flow->graph->arcs.items;
	const uint32_t *first_arc = flow->graph->first_arc.items;
	uint32_t block = start, at = first_arc[start];

	flow->searches++;
	flow->path.len = 0;
	for (;;) {
		if (at == first_arc[block + 1]) {
			if (!flow->path.len)
				return false;
			at = flow->path.items[--flow->path.len];
			block = arcs[at++].from;
			continue;
		}

		struct flow_block *next = &flow->blocks.items[arcs[at].to];

		if (arcs[at].to < start || !next->times_listed ||
		    next->last_search == flow->searches ||
		    !is_positive(flow->unclaimed.items[at])) {
			at++;
			continue;
		}
		*ARRAY_PUSH(flow->path) = at;
		if (arcs[at].to == start)
			return true;
		next->last_search = flow->searches;
		block = arcs[at].to;
		at = first_arc[block];
	}
}

/* A loop went round as often as its coldest arc ran. Returns that, and takes it from each arc. */
static uint64_t
claim_loop(struct flow *flow)
{
	uint64_t rounds = UINT64_MAX;

	for (size_t i = 0; i < flow->path.len; i++)
		rounds = MIN(rounds, flow->unclaimed.items[flow->path.items[i]]);
	for (size_t i = 0; i < flow->path.len; i++)
		flow->unclaimed.items[flow->path.items[i]] -= rounds;
	return rounds;
}

/* Returns how often a block led to the line's blocks, and readies its arcs for a search. */
static uint64_t
count_inner_arcs(struct flow *flow, uint32_t block)
{
	const uint32_t *first_arc = flow->graph->first_arc.items;
	uint64_t count = 0;

	for (uint32_t at = first_arc[block]; at < first_arc[block + 1]; at++) {
		const uint32_t to = flow->graph->arcs.items[at].to;
		struct flow_block *next = &flow->blocks.items[to];

		flow->unclaimed.items[at] = flow->arcs.items[at];
		count += flow->arcs.items[at] * next->times_listed;
		next->closes_loop |= next->times_listed && to <= block;
	}
	return count;
}

/* A block that is listed twice is entered twice, as gcov has it. */
uint64_t
flow_count_line(struct flow *flow, const uint32_t *blocks, size_t count)
{
	struct flow_block *all = flow->blocks.items;
	uint64_t passes = 0;

	if (count == 1 || flow->has_lower_bounds) {
		for (size_t i = 0; i < count; i++)
			passes = MAX(passes, all[blocks[i]].entered);
		return passes;
	}
	flow->searches++;
	for (size_t i = 0; i < count; i++) {
		all[blocks[i]].times_listed++;
		passes += all[blocks[i]].entered;
	}
	for (size_t i = 0; i < count; i++) {
		if (all[blocks[i]].last_search != flow->searches)
			passes -= count_inner_arcs(flow, blocks[i]);
		all[blocks[i]].last_search = flow->searches;
	}
	for (size_t i = 0; i < count; i++) {
		while (all[blocks[i]].closes_loop && find_loop(flow, blocks[i]))
			passes += claim_loop(flow);
		all[blocks[i]].closes_loop = false;
	}
	for (size_t i = 0; i < count; i++)
		all[blocks[i]].times_listed = 0;
	return passes;
}

void
flow_free(struct flow *flow)
{
	free(flow->arcs.items);
	free(flow->blocks.items);
	free(flow->unclaimed.items);
	free(flow->path.items);
	*flow = (struct flow){0};
}
