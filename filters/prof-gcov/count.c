/*
 * Counts one function. The counts come from formats/gcov/flow.h, and blocks go to lines by the
 * rules of formats/gcov/unit.c. Unlike that, this keeps each block and arc, for a listing to show.
 */
#include "formats/gcov/bounds.h"
#include "object.h"

/* A line's blocks form a chain through the loader's array of these. */
struct ownership {
	uint32_t block;
	uint32_t previous; /* 1 + its index, or 0 */
};

struct spelling *
loader_spelling(struct loader *loader, struct span name)
{
	struct spelling *spelling = loader->latest_spelling;

	if (!spelling || !span_equal(spelling->name, name))
		spelling = map_get_text(&loader->spellings, name);
	if (!spelling) {
		spelling = *loader->next_spelling = arena_alloc(&loader->arena, sizeof *spelling);
		*spelling = (struct spelling){.name = arena_span(&loader->arena, name)};
		loader->next_spelling = &spelling->next;
		map_put_text(&loader->spellings, spelling);
	}
	return loader->latest_spelling = spelling;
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

/*
 * A fake arc shows that its block ends in a call, and then each other arc that does not fall
 * through is taken by an exception. Returns whether there is one.
 */
static bool
describe_arcs(struct loader *loader, struct block *block, struct arc *arcs)
{
	const uint32_t first = loader->graph.first_arc.items[block->id];
	const struct gcno_arc *noted = loader->graph.arcs.items + first;
	uint32_t real = 0;
	bool may_throw = false;

	for (uint32_t i = 0; i < block->narcs; i++)
		real += !(noted[i].flags & ARC_FAKE);

	const bool is_call = real < block->narcs && block->id != BLOCK_ENTRY;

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

/* A slot is never emptied: what an earlier function left in it is simply not followed. */
static struct line_part *
find_part(struct function *function, struct loader *loader, const struct spelling *file,
	  uint32_t number)
{
	struct line_part **slot = &loader->slots[number % LINE_SLOTS];
	struct line_part *first = *slot && (*slot)->function == function ? *slot : NULL;

	for (struct line_part *part = first; part; part = part->next_in_slot)
		if (part->line.number == number && part->file == file)
			return part;
	*slot = arena_alloc(&loader->arena, sizeof **slot);
	**slot = (struct line_part){.line.number = number,
				    .file = file,
				    .function = function,
				    .next = function->parts,
				    .next_in_slot = first};
	return function->parts = *slot;
}

/* Makes the block one of those that the line is counted from. */
static void
own_block(struct loader *loader, struct line_part *part, uint32_t block)
{
	*ARRAY_PUSH(loader->owned) = (struct ownership){block, part->last_owned};
	part->last_owned = (uint32_t)loader->owned.len;
}

static void
list_block(struct loader *loader, struct line_part *part, uint32_t block)
{
	if (!shows_blocks(loader))
		return;

	struct block *copy = arena_copy(&loader->arena, &loader->blocks.items[block], sizeof *copy);

	*(part->last_block ? &part->last_block->next : &part->line.blocks) = copy;
	part->last_block = copy;
}

static struct line_part *
name_line(struct function *function, struct loader *loader, const struct spelling *file,
	  uint32_t number, const struct block *block)
{
	struct line_part *part = find_part(function, loader, file, number);

	part->by_sum += (uint64_t)block->count;
	part->line.is_ordinary |= !block->is_exceptional;
	part->line.has_unrun_block |= !block->is_exceptional && !block->count;
	return part;
}

/*
 * A block has a run of lines for each file that it has code from, and belongs to the highest line
 * of each run. An empty run gives the block once more to the line of the run before it.
 */
static void
place_blocks_of_gcc(struct function *function, struct loader *loader)
{
	const struct gcno_graph *graph = &loader->graph;
	struct line_part *owner = NULL;

	for (size_t r = 0; r < graph->runs.len; r++) {
		const struct gcno_line_run *run = &graph->runs.items[r];
		const struct spelling *file = loader_spelling(loader, run->file);

		if (run->first < run->end || (r && run[-1].block != run->block))
			owner = NULL;
		for (uint32_t i = run->first; i < run->end; i++) {
			struct line_part *part =
			    name_line(function, loader, file, graph->lines.items[i],
				      &loader->blocks.items[run->block]);

			if (!owner || part->line.number > owner->line.number)
				owner = part;
		}
		if (owner && !is_entry_or_exit(loader, run->block)) {
			own_block(loader, owner, run->block);
			list_block(loader, owner, run->block);
		}
	}
}

/* A block counts for every line that it names, and is listed under the last. */
static void
place_blocks_of_clang(struct function *function, struct loader *loader)
{
	const struct gcno_graph *graph = &loader->graph;

	for (size_t r = 0; r < graph->runs.len; r++) {
		const struct gcno_line_run *run = &graph->runs.items[r];
		const struct spelling *file = loader_spelling(loader, run->file);
		struct line_part *part = NULL;

		for (uint32_t i = run->first; i < run->end; i++) {
			part = name_line(function, loader, file, graph->lines.items[i],
					 &loader->blocks.items[run->block]);
			if (!part->last_owned ||
			    loader->owned.items[part->last_owned - 1].block != run->block)
				own_block(loader, part, run->block);
			if (file == function->file)
				function->last_line = MAX(function->last_line, part->line.number);
		}
		if (part && (r + 1 == graph->runs.len || run[1].block != run->block))
			list_block(loader, part, run->block);
	}
}

static void
count_lines(struct function *function, struct loader *loader)
{
	ARRAY_RESERVE(loader->numbers, loader->owned.len + 1);

	uint32_t *const end = loader->numbers.items + loader->owned.len;

	for (struct line_part *part = function->parts; part; part = part->next) {
		uint32_t *blocks = end;

		for (uint32_t at = part->last_owned; at; at = loader->owned.items[at - 1].previous)
			*--blocks = loader->owned.items[at - 1].block;
		part->has_blocks = blocks < end;
		part->line.count =
		    (int64_t)(part->has_blocks
				  ? flow_count_line(&loader->flow, blocks, (size_t)(end - blocks))
				  : part->by_sum);
	}
	loader->owned.len = 0;
}

void
function_count(struct function *function, struct loader *loader, const struct record *record)
{
	const uint64_t *counters = record && record->ncounts ? record->counts : NULL;

	flow_solve(&loader->flow, &loader->graph, counters);
	if (loader->notes.is_clang)
		flow_bound(&loader->flow, counters);
	describe_blocks(loader,
			arena_alloc(&loader->arena, loader->graph.arcs.len * sizeof(struct arc)));
	add_masks(function, loader, record);
	sum_up(function, loader);
	(loader->notes.is_clang ? place_blocks_of_clang : place_blocks_of_gcc)(function, loader);
	count_lines(function, loader);
}
