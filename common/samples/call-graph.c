/* Sorts the functions of a profile topologically. */
#include "samples/call-graph.h"

#include "base/sort.h"

struct graph_call {
	struct graph_function *caller, *callee;
	uint64_t count;
	struct graph_call *next, *next_to_callee;
	bool is_binding; /* it lies in a cycle, and is chosen to have its caller first */
};

typedef ARRAY(struct graph_function *) function_list;
typedef ARRAY(struct keyed) call_list;

struct graph_function *
call_graph_function(struct call_graph *graph, struct span name)
{
	struct graph_function *function = map_get_text(&graph->by_name, name);

	if (!function) {
		function = arena_array(&graph->arena, 1, sizeof *function);
		function->name = name;
		map_put_text(&graph->by_name, function);
		*ARRAY_PUSH(graph->order) = function;
	}
	return function;
}

void
call_graph_add_call(struct call_graph *graph, struct graph_function *caller,
		    struct graph_function *callee, uint64_t count)
{
	const struct graph_call call = {
	    .caller = caller, .callee = callee, .count = count, .next = caller->calls};

	caller->calls = arena_copy(&graph->arena, &call, sizeof call);
}

static void
visit(function_list *path, size_t *visits, struct graph_function *function)
{
	if (function->visit)
		return;
	function->visit = ++*visits;
	function->pending = function->calls;
	*ARRAY_PUSH(*path) = function;
}

/* A depth-first search finishes a function after its callees, so order is filled backwards. */
void
call_graph_sort(struct call_graph *graph)
{
	size_t unfilled = graph->order.len, visits = 0;
	struct graph_function **added = arena_copy(&graph->arena, graph->order.items,
						   unfilled * sizeof(struct graph_function *));
	function_list path = {0};

	for (size_t i = graph->order.len; i-- > 0;) {
		for (visit(&path, &visits, added[i]); path.len;) {
			struct graph_function *function = path.items[path.len - 1];
			const struct graph_call *call = function->pending;

			if (call) {
				function->pending = call->next;
				visit(&path, &visits, call->callee);
			} else {
				graph->order.items[--unfilled] = path.items[--path.len];
			}
		}
	}
	free(path.items);
}

/*
 * Leaves one call for each callee that is called often enough, and lists it with that callee too.
 */
static void
sum_calls(struct graph_function *caller, uint64_t min_count)
{
	for (struct graph_call *call = caller->calls; call; call = call->next) {
		struct graph_call **first = &call->callee->pending;

		if (*first && (*first)->caller == caller)
			(*first)->count = saturating_add((*first)->count, call->count);
		else
			*first = call;
	}
	for (struct graph_call **link = &caller->calls, *call; (call = *link);) {
		if (call == call->callee->pending && call->count >= min_count) {
			call->next_to_callee = call->callee->callers;
			call->callee->callers = call;
			link = &call->next;
		} else {
			*link = call->next;
		}
	}
}

/*
 * Lists the functions that can reach this one and are in no earlier cycle. For the first such
 * function in sorted order, those are its own cycle (Kosaraju's algorithm).
 */
static void
gather_cycle(function_list *cycle, struct graph_function *first)
{
	cycle->len = 0;
	first->cycle = first;
	*ARRAY_PUSH(*cycle) = first;
	for (size_t i = 0; i < cycle->len; i++) {
		for (struct graph_call *call = cycle->items[i]->callers; call;
		     call = call->next_to_callee) {
			if (!call->caller->cycle)
				(*ARRAY_PUSH(*cycle) = call->caller)->cycle = first;
		}
	}
}

static struct graph_function *
part_of(struct graph_function *function)
{
	for (; function->joined; function = function->joined)
		if (function->joined->joined)
			function->joined = function->joined->joined;
	return function;
}

static int
compare_visits_falling(const void *left, const void *right)
{
	const struct graph_function *const *a = left, *const *b = right;

	return COMPARE((*b)->visit, (*a)->visit);
}

/* Lists the calls within a cycle, the most frequent first. Equal ones are in LLVM's order. */
static void
list_calls(call_list *calls, function_list *cycle)
{
	calls->len = 0;
	sort_stable(cycle->items, cycle->len, sizeof(struct graph_function *),
		    compare_visits_falling);
	for (size_t i = 0; i < cycle->len; i++)
		for (struct graph_call *call = cycle->items[i]->calls; call; call = call->next)
			if (call->callee->cycle == call->caller->cycle)
				*ARRAY_PUSH(*calls) = (struct keyed){~call->count, call};
	sort_keyed(calls->items, calls->len);
}

/* Binds the most frequent calls that together form a tree (Kruskal's algorithm), as LLVM does. */
static void
bind_calls(const call_list *calls)
{
	for (size_t i = 0; i < calls->len; i++) {
		struct graph_call *call = calls->items[i].item;
		struct graph_function *above = part_of(call->caller),
				      *below = part_of(call->callee);

		if (above != below) {
			below->joined = above;
			call->is_binding = true;
			call->callee->unplaced_callers++;
		}
	}
}

static void
place_if_free(function_list *placed, struct graph_function *function)
{
	if (function->is_placed || function->unplaced_callers)
		return;
	function->is_placed = true;
	*ARRAY_PUSH(*placed) = function;
}

/*
 * Appends each function of a cycle once the callers that bind it have been appended. Of those that
 * nothing binds, the one that makes the most frequent call is first.
 */
static void
place_cycle(function_list *placed, const call_list *calls)
{
	size_t next = placed->len;

	for (size_t i = 0; i < calls->len; i++) {
		const struct graph_call *call = calls->items[i].item;

		place_if_free(placed, call->caller);
	}
	for (; next < placed->len; next++) {
		for (struct graph_call *call = placed->items[next]->calls; call;
		     call = call->next) {
			if (call->is_binding) {
				call->callee->unplaced_callers--;
				place_if_free(placed, call->callee);
			}
		}
	}
}

void
call_graph_sort_by_count(struct call_graph *graph, uint64_t min_count)
{
	function_list cycle = {0}, placed = {0};
	call_list calls = {0};

	for (size_t i = 0; i < graph->order.len; i++)
		sum_calls(graph->order.items[i], min_count);
	call_graph_sort(graph);
	for (size_t i = 0; i < graph->order.len; i++) {
		struct graph_function *function = graph->order.items[i];

		if (function->cycle)
			continue;
		gather_cycle(&cycle, function);
		list_calls(&calls, &cycle);
		bind_calls(&calls);
		place_cycle(&placed, &calls);
		place_if_free(&placed, function); /* it may be in no cycle */
	}
	for (size_t i = 0; i < placed.len; i++)
		graph->order.items[i] = placed.items[i];
	free(cycle.items);
	free(calls.items);
	free(placed.items);
}

void
call_graph_free(struct call_graph *graph)
{
	for (size_t i = 0; i < graph->order.len; i++)
		free(graph->order.items[i]->copies.items);
	free(graph->order.items);
	map_free(&graph->by_name);
	arena_free(&graph->arena);
}
