/* Searches the sampled tail calls for the only way from one function to another. */
#include "tail-calls.h"

#include "base/bounds.h"

struct edge {
	const struct point *from;
	const struct function *to;
	struct edge *next;
};

/* The ways from one function to another. Counting stops at 2. */
struct ways {
	const struct function *from, *to;
	unsigned count;
	const struct route *route; /* if there is one way */
};

void
tail_calls_add(struct tail_calls *t, const struct taken_branch *branch)
{
	const struct point *from = branch->from;
	const struct function *to = branch->to->site.function;
	const bool is_jump =
	    from->kind == INSTRUCTION_JUMP || from->kind == INSTRUCTION_INDIRECT_JUMP;

	if (is_jump ? to == from->site.function : !point_is_call(from))
		return;

	const uintptr_t key = is_jump ? (uintptr_t)from->site.function : (uintptr_t)from;
	const struct edge added = {from, to, map_get_id(&t->edges, key)};

	for (const struct edge *edge = added.next; edge; edge = edge->next)
		if (edge->from == from && edge->to == to)
			return;
	map_set_id(&t->edges, key, arena_copy(&t->arena, &added, sizeof added));
}

/* A search that is under way counts as no way yet, so going round a cycle adds none. */
static const struct ways *
find_ways(struct tail_calls *t, const struct function *from, const struct function *to,
	  unsigned depth)
{
	struct map_probe probe = map_probe(&t->routes, hash_pair((uintptr_t)from, (uintptr_t)to));
	struct ways *ways, found = {from, to, from == to, NULL};

	while ((ways = map_next(&t->routes, &probe)))
		if (ways->from == from && ways->to == to)
			return ways;
	ways = arena_copy(&t->arena, &found, sizeof found);
	map_insert(&t->routes, probe.hash, ways);
	if (from == to || depth == LIMIT_NESTING)
		return ways;
	for (const struct edge *jump = map_get_id(&t->edges, (uintptr_t)from);
	     jump && found.count < 2; jump = jump->next) {
		const struct ways *onward = find_ways(t, jump->to, to, depth + 1);
		const struct route route = {jump->from, onward->route};

		found.count += onward->count;
		if (onward->count == 1)
			found.route = arena_copy(&t->arena, &route, sizeof route);
	}
	*ways = found;
	return ways;
}

const struct route *
tail_calls_between(struct tail_calls *t, const struct point *call, const struct function *callee)
{
	const struct edge *targets = map_get_id(&t->edges, (uintptr_t)call);
	const struct route *route = NULL;
	unsigned count = 0;

	for (const struct edge *edge = targets; edge; edge = edge->next)
		if (edge->to == callee)
			return NULL;
	for (const struct edge *edge = targets; edge && count < 2; edge = edge->next) {
		const struct ways *ways = find_ways(t, edge->to, callee, 0);

		count += ways->count;
		route = ways->count ? ways->route : route;
	}
	return count == 1 ? route : NULL;
}

void
tail_calls_free(struct tail_calls *t)
{
	map_free(&t->edges);
	map_free(&t->routes);
	arena_free(&t->arena);
}
