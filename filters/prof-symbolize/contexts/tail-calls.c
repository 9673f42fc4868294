/* Searches the sampled tail calls for the only way from a call to a function. */
#include "tail-calls.h"

/* A call or a function. */
struct tail_node {
	struct tail_edge *edges;
	const struct tail_edge *reached_by; /* in the latest search that came here */
	uint64_t mark;			    /* see search_from */
};

struct tail_edge {
	const struct point *branch;
	struct tail_node *from, *to;
	struct tail_edge *next;
};

struct known_route {
	const struct point *call;
	const struct function *callee;
	const struct route *route;
};

static struct tail_node *
node_of(struct tail_calls *t, const void *call_or_function)
{
	struct tail_node *node = map_get_id(&t->nodes, (uintptr_t)call_or_function);

	if (!node) {
		node = arena_array(&t->arena, 1, sizeof *node);
		map_put_id(&t->nodes, (uintptr_t)call_or_function, node);
	}
	return node;
}

void
tail_calls_add(struct tail_calls *t, const struct taken_branch *branch)
{
	const struct point *from = branch->from;
	const struct function *callee = branch->to->site.function;
	const bool is_jump =
	    from->kind == INSTRUCTION_JUMP || from->kind == INSTRUCTION_INDIRECT_JUMP;

	if (is_jump ? callee == from->site.function : !point_is_call(from))
		return;

	struct tail_node *node = is_jump ? node_of(t, from->site.function) : node_of(t, from);
	const struct tail_edge added = {from, node, node_of(t, callee), node->edges};

	for (const struct tail_edge *edge = node->edges; edge; edge = edge->next)
		if (edge->branch == from && edge->to == added.to)
			return;
	node->edges = arena_copy(&t->arena, &added, sizeof added);
}

/*
 * Returns an edge to a node whose mark is t->goal, if one can be reached without the avoided edge.
 * The nodes that it passes get the mark t->goal + 1, and are not passed again.
 */
static const struct tail_edge *
search_from(struct tail_calls *t, struct tail_node *start, const struct tail_edge *avoided)
{
	t->queue.len = 0;
	*ARRAY_PUSH(t->queue) = start;
	start->mark = t->goal + 1;
	for (size_t i = 0; i < t->queue.len; i++) {
		for (const struct tail_edge *edge = t->queue.items[i]->edges; edge;
		     edge = edge->next) {
			if (edge == avoided || edge->to->mark > t->goal)
				continue;
			if (edge->to->mark == t->goal)
				return edge;
			edge->to->mark = t->goal + 1;
			edge->to->reached_by = edge;
			*ARRAY_PUSH(t->queue) = edge->to;
		}
	}
	return NULL;
}

/* A way is the only one unless a detour leaves it and joins it further on. Cycles do not count. */
static const struct route *
find_route(struct tail_calls *t, struct tail_node *call, struct tail_node *callee)
{
	const struct route *route = NULL;

	callee->mark = t->goal += 2;
	t->way.len = 0;
	for (const struct tail_edge *edge = search_from(t, call, NULL); edge;
	     edge = edge->from->reached_by)
		*ARRAY_PUSH(t->way) = edge;
	t->goal += 2;
	for (size_t i = 0; i < t->way.len; i++)
		t->way.items[i]->to->mark = t->goal;
	for (size_t i = t->way.len; i--;)
		if (search_from(t, t->way.items[i]->from, t->way.items[i]))
			return NULL;

	/* The way is listed backward, and its last edge is the call itself. */
	for (size_t i = 0; i + 1 < t->way.len; i++)
		route = arena_copy(&t->arena, &(struct route){t->way.items[i]->branch, route},
				   sizeof *route);
	return route;
}

const struct route *
tail_calls_between(struct tail_calls *t, const struct point *call, const struct function *callee)
{
	struct map_probe probe =
	    map_probe(&t->routes, hash_pair((uintptr_t)call, (uintptr_t)callee));
	struct known_route *known;

	while ((known = map_next(&t->routes, &probe)))
		if (known->call == call && known->callee == callee)
			return known->route;
	known = arena_alloc(&t->arena, sizeof *known);
	*known =
	    (struct known_route){call, callee, find_route(t, node_of(t, call), node_of(t, callee))};
	map_insert(&t->routes, probe.hash, known);
	return known->route;
}

void
tail_calls_free(struct tail_calls *t)
{
	map_free(&t->nodes);
	map_free(&t->routes);
	free(t->queue.items);
	free(t->way.items);
	arena_free(&t->arena);
}
