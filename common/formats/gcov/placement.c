#include "formats/gcov/placement.h"

#include "formats/gcov/bounds.h"

struct ownership {
	uint32_t line, block;
};

/* Returns a line's index. A slot is never emptied, so it may be left from an earlier function. */
static uint32_t
find_line(struct placement *placement, void *file, uint32_t number)
{
	const struct placed_line *lines = placement->lines.items;
	uint32_t *slot = &placement->slots[number % PLACEMENT_SLOTS];

	if (*slot > placement->lines.len ||
	    (*slot && (lines[*slot - 1].number - number) % PLACEMENT_SLOTS))
		*slot = 0;
	for (uint32_t at = *slot; at; at = lines[at - 1].next_in_slot)
		if (lines[at - 1].number == number && lines[at - 1].file == file)
			return at - 1;
	*ARRAY_PUSH(placement->lines) = (struct placed_line){file, number, .next_in_slot = *slot};
	*slot = (uint32_t)placement->lines.len;
	return *slot - 1;
}

static void
name_lines(struct placement *placement, const struct flow *flow,
	   const struct gcno_function *function)
{
	const struct gcno_graph *graph = flow->graph;
	struct span name = function->file;
	void *const home = placement->find_file(placement->context, name), *file = home;

	ARRAY_RESERVE(placement->named, graph->lines.len + 1);
	for (size_t r = 0; r < graph->runs.len; r++) {
		const struct gcno_line_run *run = &graph->runs.items[r];

		if (!span_equal(run->file, name))
			file = placement->find_file(placement->context, name = run->file);
		for (uint32_t i = run->first; i < run->end; i++) {
			const uint32_t number = graph->lines.items[i];
			const uint32_t line = find_line(placement, file, number);

			placement->named.items[i] = line;
			placement->lines.items[line].by_sum += flow->blocks.items[run->block].left;
			if (placement->is_clang && file == home)
				placement->last_line = MAX(placement->last_line, number);
		}
	}
}

/* Until the blocks are grouped, a line's first_block is 1 + the latest that it was given. */
static void
give_block(struct placement *placement, uint32_t line, uint32_t block)
{
	*ARRAY_PUSH(placement->owned) = (struct ownership){line, block};
	placement->lines.items[line].nblocks++;
	placement->lines.items[line].first_block = block + 1;
}

/*
 * gcov takes the last block for the exit, which it was before GCC 4.8, and gives it to no line.
 * When a run has no lines, gcov gives the block to the line of the run before it once more.
 */
static void
give_blocks_of_gcc(struct placement *placement, const struct gcno_graph *graph)
{
	const uint32_t *highest = NULL;

	for (size_t r = 0; r < graph->runs.len; r++) {
		const struct gcno_line_run *run = &graph->runs.items[r];

		if (run->first < run->end || (r && run[-1].block != run->block))
			highest = NULL;
		for (uint32_t i = run->first; i < run->end; i++)
			if (!highest || graph->lines.items[i] > *highest)
				highest = &graph->lines.items[i];
		if (highest && run->block != BLOCK_ENTRY && run->block != graph->nblocks - 1)
			give_block(placement, placement->named.items[highest - graph->lines.items],
				   run->block);
	}
}

static void
give_blocks_of_clang(struct placement *placement, const struct gcno_graph *graph)
{
	ARRAY_RESERVE(placement->last_named, graph->nblocks);
	for (size_t r = 0; r < graph->runs.len; r++) {
		const struct gcno_line_run *run = &graph->runs.items[r];

		placement->last_named.items[run->block] = 0;
		for (uint32_t i = run->first; i < run->end; i++) {
			const uint32_t line = placement->named.items[i];

			placement->last_named.items[run->block] = line + 1;
			if (placement->lines.items[line].first_block != run->block + 1)
				give_block(placement, line, run->block);
		}
	}
}

/* Puts the blocks of each line together, in the order in which it was given them. */
static void
group_blocks(struct placement *placement)
{
	struct placed_line *lines = placement->lines.items;
	uint32_t end = 0;

	ARRAY_RESERVE(placement->blocks, placement->owned.len + 1);
	for (size_t i = 0; i < placement->lines.len; i++)
		lines[i].first_block = end += lines[i].nblocks;
	for (size_t i = placement->owned.len; i-- > 0;) {
		const struct ownership owned = placement->owned.items[i];

		placement->blocks.items[--lines[owned.line].first_block] = owned.block;
	}
}

void
placement_count(struct placement *placement, struct flow *flow, const struct gcno *notes,
		const struct gcno_function *function, const struct gcno_graph *graph,
		const uint64_t *counters)
{
	placement->lines.len = placement->owned.len = 0;
	placement->is_clang = notes->is_clang;
	placement->last_line = function->last_line;
	flow_solve(flow, graph, counters);
	if (notes->is_clang)
		flow_bound(flow, counters);
	name_lines(placement, flow, function);
	(notes->is_clang ? give_blocks_of_clang : give_blocks_of_gcc)(placement, graph);
	group_blocks(placement);
	for (size_t i = 0; i < placement->lines.len; i++) {
		struct placed_line *line = &placement->lines.items[i];

		line->count = (struct line_count){line->by_sum, line->nblocks != 0};
		if (line->nblocks && counters)
			line->count.value = flow_count_line(
			    flow, placement->blocks.items + line->first_block, line->nblocks);
	}
}

void
placement_free(struct placement *placement)
{
	free(placement->lines.items);
	free(placement->blocks.items);
	free(placement->named.items);
	free(placement->owned.items);
	free(placement->last_named.items);
}
