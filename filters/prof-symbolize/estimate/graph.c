/* Divides a function into blocks, and finds the edges between them. */
#include "graph.h"

#include "cases.h"

struct builder {
	struct graph *graph;
	const struct function *function;
	uint8_t *marks;
	uint32_t *block_of; /* for the first instruction of each block */
	bool has_indirect_jump;
};

static bool
is_direct_branch(const struct instruction *instruction)
{
	return instruction->kind == INSTRUCTION_JUMP ||
	       instruction->kind == INSTRUCTION_CONDITIONAL;
}

bool
function_may_return(const struct function *function)
{
	for (size_t i = 0; i < function->instruction_count; i++) {
		const struct instruction *at = &function->instructions[i];

		if (at->kind == INSTRUCTION_RETURN || at->kind == INSTRUCTION_INDIRECT_JUMP ||
		    (is_direct_branch(at) &&
		     function_index_at(function, at->target) == NO_INSTRUCTION))
			return true;
	}
	return false;
}

/* Nothing in the code leads to a landing pad, so it would pass for a case of an unknown table. */
static void
mark_landing_pads(struct builder *b, struct landing_pads *pads)
{
	address_list found = {0};

	for (size_t i = 0; i < b->function->piece_count; i++)
		landing_pads_list(pads, b->function->pieces[i].start, &found);
	for (size_t i = 0; i < found.len; i++) {
		const size_t index = function_index_at(b->function, found.items[i]);

		if (index != NO_INSTRUCTION)
			b->marks[index] |= STARTS_BLOCK | IS_LANDING_PAD;
	}
	free(found.items);
}

static void
mark_instructions(struct builder *b, returns_test *returns, void *context)
{
	const struct function *function = b->function;

	for (size_t i = 0; i < function->instruction_count; i++) {
		const struct instruction *at = &function->instructions[i];
		const size_t target =
		    is_direct_branch(at) ? function_index_at(function, at->target) : NO_INSTRUCTION;

		if (target != NO_INSTRUCTION)
			b->marks[target] |= STARTS_BLOCK;
		if (i + 1 == function->instruction_count ||
		    at->address + at->length != at[1].address || at->kind == INSTRUCTION_JUMP ||
		    at->kind == INSTRUCTION_INDIRECT_JUMP || at->kind == INSTRUCTION_RETURN ||
		    at->kind == INSTRUCTION_TRAP ||
		    (at->kind == INSTRUCTION_CALL && !returns(context, at->target)))
			b->marks[i] |= STOPS;
		b->has_indirect_jump |= at->kind == INSTRUCTION_INDIRECT_JUMP;
	}
	b->marks[function_index_of(function, function->entry)] |= STARTS_BLOCK;
}

static void
find_blocks(struct builder *b)
{
	struct graph *graph = b->graph;
	bool is_reached = false, is_open = false;

	while (graph->blocks.len < FIRST_BLOCK)
		*ARRAY_PUSH(graph->blocks) = (struct block){0};
	for (uint32_t i = 0; i < b->function->instruction_count; i++) {
		const uint8_t kind = b->function->instructions[i].kind;
		const bool starts = b->marks[i] & STARTS_BLOCK;

		if (!is_reached && !starts && (kind == INSTRUCTION_NOP || kind == INSTRUCTION_TRAP))
			continue;
		if (!is_open || starts) {
			b->block_of[i] = (uint32_t)graph->blocks.len;
			ARRAY_PUSH(graph->blocks)->first = i;
		}
		graph->blocks.items[graph->blocks.len - 1].end = i + 1;
		is_reached = !(b->marks[i] & STOPS);
		is_open = is_reached && kind != INSTRUCTION_CONDITIONAL;
	}
}

static void
add_edge(struct graph *graph, uint32_t from, uint32_t to, bool is_rare)
{
	*ARRAY_PUSH(graph->edges) = (struct edge){from, to, is_rare};
}

static void
add_edges_of(struct builder *b, uint32_t number)
{
	const struct block block = b->graph->blocks.items[number];
	const struct instruction *last = &b->function->instructions[block.end - 1];
	const bool stops = b->marks[block.end - 1] & STOPS;

	if (b->marks[block.first] & IS_CASE)
		add_edge(b->graph, DISPATCH, number, false);
	if (b->marks[block.first] & IS_LANDING_PAD)
		add_edge(b->graph, OUTSIDE, number, true);
	if (!stops)
		add_edge(b->graph, number, number + 1, false);
	if (is_direct_branch(last)) {
		const size_t target = function_index_at(b->function, last->target);

		add_edge(b->graph, number, target == NO_INSTRUCTION ? OUTSIDE : b->block_of[target],
			 false);
	} else if (last->kind == INSTRUCTION_INDIRECT_JUMP) {
		add_edge(b->graph, number, DISPATCH, false);
	} else if (stops) {
		add_edge(b->graph, number, OUTSIDE, last->kind != INSTRUCTION_RETURN);
	}
}

struct adjacency
graph_adjacency(const struct graph *graph, enum direction direction)
{
	const struct edge *edges = graph->edges.items;
	const struct adjacency lists = {xcalloc(graph->blocks.len + 1, sizeof *lists.starts),
					xmalloc_array(graph->edges.len, sizeof *lists.edges)};

	for (size_t i = 0; i < graph->edges.len; i++)
		lists.starts[direction == FORWARD ? edges[i].from : edges[i].to]++;
	for (size_t i = 0; i < graph->blocks.len; i++)
		lists.starts[i + 1] += lists.starts[i];
	for (uint32_t i = (uint32_t)graph->edges.len; i--;)
		lists.edges[--lists.starts[direction == FORWARD ? edges[i].from : edges[i].to]] = i;
	return lists;
}

void
adjacency_free(struct adjacency *adjacency)
{
	free(adjacency->starts);
	free(adjacency->edges);
}

struct search {
	const struct graph *graph;
	enum direction direction;
	struct adjacency lists;
	bool *is_found;
	uint32_t *stack;
};

static void
search_from(struct search *s, uint32_t start)
{
	size_t depth = 0;

	s->is_found[s->stack[depth++] = start] = true;
	while (depth) {
		const uint32_t block = s->stack[--depth];

		for (uint32_t i = s->lists.starts[block]; i < s->lists.starts[block + 1]; i++) {
			const struct edge edge = s->graph->edges.items[s->lists.edges[i]];
			const uint32_t next = s->direction == FORWARD ? edge.to : edge.from;

			if (!s->is_found[next])
				s->is_found[s->stack[depth++] = next] = true;
		}
	}
}

/*
 * Going forward, this gives a way in to each block that has none: it is a case whose table was not
 * found or, without an indirect jump, a landing pad. Going backward, it gives endless loops a way
 * out.
 */
static void
connect_blocks(struct graph *graph, enum direction direction)
{
	const size_t count = graph->blocks.len;
	struct search s = {graph, direction, graph_adjacency(graph, direction),
			   xcalloc(count, sizeof *s.is_found), xcalloc(count, sizeof *s.stack)};

	search_from(&s, OUTSIDE);
	for (uint32_t i = FIRST_BLOCK; i < count; i++) {
		if (s.is_found[i])
			continue;
		if (direction == BACKWARD)
			add_edge(graph, i, OUTSIDE, true);
		else if (s.is_found[DISPATCH])
			add_edge(graph, DISPATCH, i, false);
		else
			add_edge(graph, OUTSIDE, i, true);
		search_from(&s, i);
	}
	adjacency_free(&s.lists);
	free(s.is_found);
	free(s.stack);
}

void
graph_build(struct graph *graph, struct module *module, const struct function *function,
	    returns_test *returns, void *context)
{
	struct builder b = {.graph = graph,
			    .function = function,
			    .marks = xcalloc(function->instruction_count, 1),
			    .block_of = xcalloc(function->instruction_count, sizeof *b.block_of)};

	mark_instructions(&b, returns, context);
	if (b.has_indirect_jump) {
		mark_cases(module, function, b.marks);
		mark_landing_pads(&b, &module->landing_pads);
	}
	find_blocks(&b);
	add_edge(graph, OUTSIDE, b.block_of[function_index_of(function, function->entry)], false);
	for (uint32_t i = FIRST_BLOCK; i < graph->blocks.len; i++)
		add_edges_of(&b, i);
	connect_blocks(graph, FORWARD);
	for (size_t i = 0; i < graph->edges.len; i++)
		graph->has_cases |= graph->edges.items[i].from == DISPATCH;
	/* An indirect jump is a tail call, but seldom so in a function that has a switch. */
	if (b.has_indirect_jump)
		add_edge(graph, DISPATCH, OUTSIDE, graph->has_cases);
	connect_blocks(graph, BACKWARD);
	free(b.marks);
	free(b.block_of);
}

void
graph_free(struct graph *graph)
{
	free(graph->blocks.items);
	free(graph->edges.items);
}
