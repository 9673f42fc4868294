/* Searches the sampled tail calls for the only way from one function to another. */
#include "tail-calls.h"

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

	/* While the search is under way: the jump to follow next, and the search that waits for
	 * this. */
	const struct edge *jump;
	struct ways *waiting;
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

/* Finds a search, or starts it, and then sets *is_new. */
static struct ways *
search_of(struct tail_calls *t, const struct function *from, const struct function *to,
	  bool *is_new)
{
	struct map_probe probe = map_probe(&t->routes, hash_pair((uintptr_t)from, (uintptr_t)to));
	struct ways *ways;

	while ((ways = map_next(&t->routes, &probe)))
		if (ways->from == from && ways->to == to)
			break;
	*is_new = !ways;
	if (!ways) {
		ways = arena_alloc(&t->arena, sizeof *ways);
		*ways = (struct ways){.from = from,
				      .to = to,
				      .count = from == to,
				      .jump = from == to ? NULL
							 : map_get_id(&t->edges, (uintptr_t)from)};
		map_insert(&t->routes, probe.hash, ways);
	}
	return ways;
}

/* If the onward search is still under way, the jump closes a cycle, and adds no way. */
static void
add_onward_ways(struct tail_calls *t, struct ways *ways, const struct ways *onward)
{
	const unsigned count = onward->jump ? 0 : onward->count;
	const struct route route = {ways->jump->from, onward->route};

	if (count == 1)
		ways->route = arena_copy(&t->arena, &route, sizeof route);
	ways->count += count;
	ways->jump = ways->count < 2 ? ways->jump->next : NULL;
}

static const struct ways *
find_ways(struct tail_calls *t, const struct function *from, const struct function *to)
{
	bool is_new;
	struct ways *const first = search_of(t, from, to, &is_new), *ways = first;

	while (ways) {
		if (!ways->jump) {
			ways = ways == first ? NULL : ways->waiting;
			continue;
		}

		struct ways *onward = search_of(t, ways->jump->to, to, &is_new);

		if (is_new) {
			onward->waiting = ways;
			ways = onward;
		} else {
			add_onward_ways(t, ways, onward);
		}
	}
	return first;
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
		const struct ways *ways = find_ways(t, edge->to, callee);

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
