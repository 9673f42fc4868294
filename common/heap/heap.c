/* Finds and creates the functions, frames and stacks of a heap profile; see heap.h. */
#include "heap/heap.h"

#include "base/bounds.h"
#include "stream/name.h"

static struct heap_function *
find_function(struct heap *heap, uint64_t id)
{
	struct heap_function *function = map_get_id(&heap->function_map, id);

	if (!function) {
		function = arena_alloc(&heap->arena, sizeof *function);
		*function =
		    (struct heap_function){.id = id, .index = (uint32_t)heap->function_map.len};
		map_put_id(&heap->function_map, id, function);
	}
	return function;
}

struct heap_function *
heap_function_by_id(struct heap *heap, uint64_t id)
{
	struct heap_function *function = find_function(heap, id);

	if (!function->name.len)
		function->name = name_of_id(&heap->arena, id);
	return function;
}

struct heap_function *
heap_function_by_name(struct heap *heap, struct span name)
{
	struct heap_function *function = find_function(heap, name_id(name));

	if (!function->name.len || name_is_hashed(function->name))
		function->name = name;
	return function;
}

struct heap_frame *
heap_frame(struct heap *heap, struct heap_function *function, uint64_t place, bool inlined)
{
	const uint64_t hash = hash_pair((uint64_t)function->index << 1 | inlined, place);
	struct map_probe probe = map_probe(&heap->frame_map, hash);
	struct heap_frame *frame;

	while ((frame = map_next(&heap->frame_map, &probe)))
		if (frame->function == function && frame->place == place &&
		    frame->inlined == inlined)
			return frame;
	frame = arena_alloc(&heap->arena, sizeof *frame);
	*frame = (struct heap_frame){function, place, inlined, (uint32_t)heap->frames.len, NULL};
	*ARRAY_PUSH(heap->frames) = frame;
	map_insert(&heap->frame_map, hash, frame);
	return frame;
}

static struct heap_stack *
new_stack(struct heap *heap, struct heap_stack *caller, struct heap_frame *frame)
{
	struct heap_stack *stack = arena_alloc(&heap->arena, sizeof *stack);

	*stack = (struct heap_stack){.frame = frame,
				     .caller = caller,
				     .depth = caller ? caller->depth + 1 : 1,
				     .index = heap->stack_count++};
	return stack;
}

static struct heap_stack *
push_frame(struct heap *heap, struct heap_stack *caller, struct heap_frame *frame)
{
	struct heap_stack **first = caller ? &caller->first_callee : &frame->root;

	if (!*first)
		*first = new_stack(heap, caller, frame);
	if (!caller || (*first)->frame == frame)
		return *first;

	const uint64_t id = (uint64_t)frame->index << 32 | caller->index;
	struct heap_stack *stack = map_get_id(&heap->stack_map, id);

	if (!stack)
		map_put_id(&heap->stack_map, id, stack = new_stack(heap, caller, frame));
	return stack;
}

struct heap_stack *
heap_stack(struct heap *heap, struct heap_frame *const *frames, size_t depth)
{
	struct heap_stack *stack = NULL;

	while (depth)
		stack = push_frame(heap, stack, frames[--depth]);
	return stack;
}

struct heap_function *
heap_list(struct heap *heap, struct heap_function *function)
{
	if (!function->is_listed)
		*ARRAY_PUSH(heap->listed) = function;
	function->is_listed = true;
	return function;
}

void
heap_add_record(struct heap *heap, struct heap_function *function,
		const struct heap_function *record)
{
	heap_list(heap, function);
	for (size_t i = 0; i < record->contexts.len; i++)
		*ARRAY_PUSH(function->contexts) = record->contexts.items[i];
	for (size_t i = 0; i < record->calls.len; i++)
		*ARRAY_PUSH(function->calls) = record->calls.items[i];
}

bool
heap_implied_calls(struct heap *heap, struct heap_stack *stack, heap_call_visitor *visit,
		   void *context)
{
	struct heap_frame *frames[LIMIT_NESTING];

	for (size_t first = 1; stack; first = 0) {
		size_t count = 0;

		do {
			frames[count++] = stack->frame;
			stack = stack->caller;
		} while (stack && frames[count - 1]->inlined);

		struct heap_stack *call = first < count ? heap_stack(heap, frames, count) : NULL;

		for (size_t i = first; i < count; i++)
			if (!visit(context, frames[i]->function, call))
				return false;
	}
	return true;
}

void
heap_free(struct heap *heap)
{
	for (size_t i = 0; i < heap->listed.len; i++) {
		free(heap->listed.items[i]->contexts.items);
		free(heap->listed.items[i]->calls.items);
	}
	free(heap->listed.items);
	free(heap->frames.items);
	free(heap->data.items);
	free(heap->cold.items);
	map_free(&heap->function_map);
	map_free(&heap->frame_map);
	map_free(&heap->stack_map);
	arena_free(&heap->arena);
}
