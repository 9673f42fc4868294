/* Counts one function by formats/gcov/placement.h, and keeps its blocks and arcs for a listing. */
#include "object.h"

void *
loader_spelling(void *context, struct span name)
{
	struct loader *loader = context;
	struct spelling *spelling = map_get_text(&loader->spellings, name);

	if (!spelling) {
		spelling = *loader->next_spelling = arena_alloc(&loader->arena, sizeof *spelling);
		*spelling = (struct spelling){.name = arena_span(&loader->arena, name)};
		loader->next_spelling = &spelling->next;
		map_put_text(&loader->spellings, spelling);
	}
	return spelling;
}

static bool
shows_blocks(const struct loader *loader)
{
	const struct request *request = loader->request;

	return request->blocks || request->branches || request->conditions ||
	       writes_json_2(request, loader->object->style);
}

/* Sets each of the loader's numbers to how many arcs lead to that block. */
static void
count_ways_in(struct loader *loader)
{
	const struct gcno_graph *graph = &loader->graph;

	memset(loader->numbers.items, 0, graph->nblocks * sizeof *loader->numbers.items);
	for (size_t i = 0; i < graph->arcs.len; i++)
		loader->numbers.items[graph->arcs.items[i].to]++;
}

/* Returns whether an exception takes one of the arcs. */
static bool
describe_arcs(struct loader *loader, struct block *block, struct arc *arcs)
{
	const uint32_t first = loader->graph.first_arc.items[block->id];
	const struct gcno_arc *noted = loader->graph.arcs.items + first;
	const uint32_t real = gcno_count_real_arcs(&loader->graph, block->id);
	const bool is_call = real < block->narcs && block->id != BLOCK_ENTRY;
	bool may_throw = false;

	for (uint32_t i = 0; i < block->narcs; i++) {
		struct arc *arc = &arcs[i];

		*arc = (struct arc){(int64_t)loader->flow.arcs.items[first + i], noted[i].to,
				    .falls_through = noted[i].flags & ARC_FALLS_THROUGH};
		if (noted[i].flags & ARC_FAKE) {
			arc->role = is_call ? ROLE_CALL : ROLE_BRANCH;
			continue;
		}
		may_throw |= arc->is_throw = is_call && !arc->falls_through;
		arc->role = real > 1 ? ROLE_BRANCH : ROLE_JUMP;
		if (real == 1 && is_call && arc->falls_through &&
		    loader->numbers.items[arc->to] == 1) {
			arc->role = ROLE_RETURN;
			loader->blocks.items[arc->to].follows_call = true;
		}
	}
	block->arcs = arcs;
	return may_throw;
}

/* Marks the blocks that cannot be reached from the entry without an exception. */
static void
mark_exceptional(struct loader *loader)
{
	const struct gcno_graph *graph = &loader->graph;
	struct block *blocks = loader->blocks.items;
	uint32_t *stack = loader->numbers.items, depth = 0;

	for (uint32_t i = BLOCK_ENTRY + 1; i < graph->nblocks; i++)
		blocks[i].is_exceptional = true;
	for (stack[depth++] = BLOCK_ENTRY; depth;) {
		const struct block *block = &blocks[stack[--depth]];
		const struct gcno_arc *noted =
		    graph->arcs.items + graph->first_arc.items[block->id];

		for (uint32_t i = 0; i < block->narcs; i++) {
			if ((noted[i].flags & ARC_FAKE) || block->arcs[i].is_throw ||
			    !blocks[noted[i].to].is_exceptional)
				continue;
			blocks[noted[i].to].is_exceptional = false;
			stack[depth++] = noted[i].to;
		}
	}
}

/* The arcs go to an array that has room for them all. */
static void
describe_blocks(struct loader *loader, struct arc *arcs)
{
	const struct gcno_graph *graph = &loader->graph;
	const uint32_t *first = graph->first_arc.items;
	bool may_throw = false;

	ARRAY_RESERVE(loader->blocks, graph->nblocks);
	ARRAY_RESERVE(loader->numbers, graph->nblocks);
	count_ways_in(loader);
	for (uint32_t i = 0; i < graph->nblocks; i++) {
		const struct flow_block *flow = &loader->flow.blocks.items[i];

		loader->blocks.items[i] = (struct block){
		    .id = i,
		    .narcs = first[i + 1] - first[i],
		    .count = (int64_t)(i == BLOCK_EXIT ? flow->entered : flow->left)};
	}
	for (uint32_t i = 0; i < graph->nblocks; i++)
		may_throw |= describe_arcs(loader, &loader->blocks.items[i], arcs + first[i]);
	if (may_throw)
		mark_exceptional(loader);
}

/* Each condition has two counters: the mask of its terms as true, and then as false. */
static void
add_masks(struct function *function, struct loader *loader, const struct record *record)
{
	const size_t count = loader->graph.conditions.len;
	struct condition *conditions = arena_array(&loader->arena, count, sizeof *conditions);

	for (size_t i = 0; i < count; i++) {
		const struct gcno_condition *noted = &loader->graph.conditions.items[i];

		conditions[i].nterms = noted->nterms;
		loader->blocks.items[noted->block].condition =
		    noted->nterms ? &conditions[i] : NULL;
	}
	for (uint32_t i = 0; record && i < record->nfields; i++) {
		const struct field *field = &record->fields[i];
		const uint32_t index = place_major(field->place);

		if (field->tag == TAG_PATHS)
			function->paths_covered += count_ones(field->value);
		if (field->tag != TAG_CONDITIONS || index / 2 >= count)
			continue;
		if (index % 2)
			conditions[index / 2].as_false = field->value;
		else
			conditions[index / 2].as_true = field->value;
	}
}

void
totals_add_block(struct totals *totals, const struct block *block)
{
	for (const struct arc *arc = block->arcs; arc < block->arcs + block->narcs; arc++) {
		if (arc->role == ROLE_CALL) {
			totals->calls++;
			totals->calls_run += block->count != 0;
		} else if (arc->role == ROLE_BRANCH) {
			totals->branches++;
			totals->branches_run += block->count != 0;
			totals->branches_taken += arc->count != 0;
		}
	}
	if (block->condition) {
		totals->outcomes += (uint64_t)2 * block->condition->nterms;
		totals->outcomes_covered += outcomes_covered(block->condition);
	}
}

/* gcov takes the last block for the exit, which it was before GCC 4.8. */
static bool
is_entry_or_exit(const struct loader *loader, uint32_t block)
{
	return block == BLOCK_ENTRY ||
	       block == (loader->notes.is_clang ? BLOCK_EXIT : loader->graph.nblocks - 1);
}

static void
sum_up(struct function *function, const struct loader *loader)
{
	const struct gcno_graph *graph = &loader->graph;
	uint64_t returns = 0;

	for (size_t i = 0; i < graph->arcs.len; i++)
		if (graph->arcs.items[i].to == BLOCK_EXIT &&
		    !(graph->arcs.items[i].flags & ARC_FAKE))
			returns += loader->flow.arcs.items[i];
	function->returns = (int64_t)returns;
	function->calls = loader->blocks.items[BLOCK_ENTRY].count;
	function->nblocks = graph->nblocks - 2;
	for (uint32_t i = 0; i < graph->nblocks; i++) {
		function->blocks_run +=
		    loader->blocks.items[i].count && !is_entry_or_exit(loader, i);
		if (loader->request->function_summaries &&
		    loader->object->style.function_has_branches)
			totals_add_block(&function->totals, &loader->blocks.items[i]);
	}
}

/* Returns copies of the blocks that one of the placement's lines shows, in a chain. */
static struct block *
copy_blocks(struct loader *loader, size_t line)
{
	const struct placement *placement = &loader->placement;
	const struct placed_line *placed = &placement->lines.items[line];
	struct block *first = NULL, **end = &first;

	for (uint32_t i = 0; i < placed->nblocks; i++) {
		const uint32_t block = placement->blocks.items[placed->first_block + i];

		if (!placement_shows(placement, line, block))
			continue;
		*end = arena_copy(&loader->arena, &loader->blocks.items[block], sizeof **end);
		end = &(*end)->next;
	}
	return first;
}

static void
make_parts(struct function *function, struct loader *loader)
{
	const struct placement *placement = &loader->placement;
	const bool keeps_blocks = shows_blocks(loader);

	function->nparts = placement->lines.len;
	function->parts = arena_alloc(&loader->arena, function->nparts * sizeof *function->parts);
	for (size_t i = 0; i < function->nparts; i++) {
		const struct placed_line *placed = &placement->lines.items[i];

		function->parts[i] = (struct line_part){
		    {placed->number, .is_by_flow = placed->count.is_by_flow,
		     .has_run_block = placed->by_sum != 0, .count = (int64_t)placed->count.value,
		     .blocks = keeps_blocks ? copy_blocks(loader, i) : NULL},
		    placed->file,
		    function};
	}
	for (size_t r = 0; r < loader->graph.runs.len; r++) {
		const struct gcno_line_run *run = &loader->graph.runs.items[r];
		const struct block *block = &loader->blocks.items[run->block];

		for (uint32_t i = run->first; i < run->end && !block->is_exceptional; i++) {
			struct line *line = &function->parts[placement->named.items[i]].line;

			line->is_ordinary = true;
			line->has_unrun_block |= !block->count;
		}
	}
}

void
function_count(struct function *function, struct loader *loader, const struct gcno_function *noted,
	       const struct record *record)
{
	placement_count(&loader->placement, &loader->flow, &loader->notes, noted, &loader->graph,
			record && record->ncounts ? record->counts : NULL);
	function->last_line = loader->placement.last_line;
	describe_blocks(loader,
			arena_alloc(&loader->arena, loader->graph.arcs.len * sizeof(struct arc)));
	add_masks(function, loader, record);
	sum_up(function, loader);
	make_parts(function, loader);
}
