/* Sorts the functions of a profile topologically, so that each comes before those it inlines. */
#include "order.h"

struct edge {
	struct function *inlinee;
	struct edge *next;
};

static struct function *
function_of(struct functions *functions, const struct frame *frame)
{
	struct function *function = map_get_text(&functions->by_name, frame->name);

	if (!function) {
		function = arena_array(&functions->arena, 1, sizeof *function);
		function->name = frame->name;
		map_put_text(&functions->by_name, function);
		*ARRAY_PUSH(functions->order) = function;
	}
	return function;
}

static void
add_edges(struct functions *functions, const struct frame *frame)
{
	struct function *caller = function_of(functions, frame);

	for (uint32_t i = 0; i < frame->ninlinees; i++) {
		const struct edge edge = {function_of(functions, frame->inlinees[i]),
					  caller->edges};

		caller->edges = arena_copy(&functions->arena, &edge, sizeof edge);
	}
}

/* A depth-first search finishes a function after its inlinees, so order is filled backwards. */
static void
sort_from(struct functions *functions, struct function *start, size_t *unfilled)
{
	ARRAY(struct function *) path = {0};

	start->is_visited = true;
	for (*ARRAY_PUSH(path) = start; path.len;) {
		struct function *function = path.items[path.len - 1];
		const struct edge *edge = function->edges;

		if (!edge) {
			functions->order.items[--*unfilled] = path.items[--path.len];
			continue;
		}
		function->edges = edge->next;
		if (!edge->inlinee->is_visited)
			*ARRAY_PUSH(path) = edge->inlinee;
		edge->inlinee->is_visited = true;
	}
	free(path.items);
}

void
functions_gather(struct functions *functions, const struct trees *trees)
{
	for (size_t i = 0; i < trees->roots.len; i++)
		for (struct walk w = walk_from(trees->roots.items[i]); w.frame; walk_step(&w))
			if (!w.leaving)
				add_edges(functions, w.frame);

	size_t unfilled = functions->order.len;
	struct function **found = arena_copy(&functions->arena, functions->order.items,
					     unfilled * sizeof(struct function *));

	for (size_t i = functions->order.len; i-- > 0;)
		if (!found[i]->is_visited)
			sort_from(functions, found[i], &unfilled);
}

void
functions_free(struct functions *functions)
{
	for (size_t i = 0; i < functions->order.len; i++)
		free(functions->order.items[i]->waiting.items);
	free(functions->order.items);
	map_free(&functions->by_name);
	arena_free(&functions->arena);
}
