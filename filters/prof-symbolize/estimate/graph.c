/* Divides a function into blocks, and finds the edges between them. */
#include "graph.h"

#include "base/bytes.h"

#define NOT_FOUND SIZE_MAX

/* What is known of an instruction. */
enum mark { STARTS_BLOCK = 1, IS_CASE = 2, STOPS = 4 /* the next one does not follow it */ };

struct builder {
	struct graph *graph;
	const struct module *module;
	const struct function *function;
	uint8_t *marks;
	uint32_t *block_of; /* for the first instruction of each block */
	bool has_indirect_jump;
};

static size_t
index_at(const struct function *function, uint64_t address)
{
	const size_t index = function_index_of(function, address);

	return function->instructions[index].address == address ? index : NOT_FOUND;
}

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
		    (is_direct_branch(at) && index_at(function, at->target) == NOT_FOUND))
			return true;
	}
	return false;
}

/*
 * Marks the cases of what may be a jump table. Its entries are addresses of 8 bytes, or offsets
 * of 4 from its start. It ends where another operand starts, or at the first entry that leads to
 * no instruction of the function.
 */
static void
read_table(struct builder *b, const struct map *operands, uint64_t table, size_t entry_size)
{
	const struct span bytes = module_bytes_at(b->module, table);

	for (size_t at = 0; at + entry_size <= bytes.len; at += entry_size) {
		const uint64_t target = entry_size == sizeof(uint64_t)
					    ? load_le64(bytes.ptr + at)
					    : table + sign_extend(load_le32(bytes.ptr + at), 32);
		const size_t index = index_at(b->function, target);

		if (index == NOT_FOUND || (at && map_get_id(operands, table + at)))
			return;
		b->marks[index] |= STARTS_BLOCK | IS_CASE;
	}
}

/* A table's address may be loaded long before the jump, so every operand is tried. */
static void
read_tables(struct builder *b)
{
	ARRAY(uint64_t) addresses = {0};
	struct map operands = {0};

	for (size_t i = 0; i < b->function->instruction_count; i++) {
		const struct instruction *at = &b->function->instructions[i];

		if ((at->kind == INSTRUCTION_OTHER || at->kind == INSTRUCTION_INDIRECT_JUMP) &&
		    at->target && !map_get_id(&operands, at->target))
			map_put_id(&operands, *ARRAY_PUSH(addresses) = at->target, b);
	}
	for (size_t i = 0; i < addresses.len; i++) {
		read_table(b, &operands, addresses.items[i], sizeof(uint64_t));
		read_table(b, &operands, addresses.items[i], sizeof(uint32_t));
	}
	free(addresses.items);
	map_free(&operands);
}

static void
mark_instructions(struct builder *b, returns_test *returns, void *context)
{
	const struct function *function = b->function;

	for (size_t i = 0; i < function->instruction_count; i++) {
		const struct instruction *at = &function->instructions[i];
		const size_t target =
		    is_direct_branch(at) ? index_at(function, at->target) : NOT_FOUND;

		if (target != NOT_FOUND)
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
	if (b->has_indirect_jump)
		read_tables(b);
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
	if (!stops)
		add_edge(b->graph, number, number + 1, false);
	if (is_direct_branch(last)) {
		const size_t target = index_at(b->function, last->target);

		add_edge(b->graph, number, target == NOT_FOUND ? OUTSIDE : b->block_of[target],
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
 * found, or else an exception's handler. Going backward, it gives endless loops a way out.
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
graph_build(struct graph *graph, const struct module *module, const struct function *function,
	    returns_test *returns, void *context)
{
	struct builder b = {graph,
			    module,
			    function,
			    xcalloc(function->instruction_count, 1),
			    xcalloc(function->instruction_count, sizeof *b.block_of),
			    false};

	mark_instructions(&b, returns, context);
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
