/* A set of call sites; see call-set.h. */
#include "heap/call-set.h"

bool
call_set_has(const struct call_set *set, const struct heap_function *owner,
	     const struct heap_stack *call)
{
	if (owner != call->frame->function)
		return map_get_id(&set->others, heap_listing_id(owner, call)) != NULL;
	return call->index < set->innermost.len && set->innermost.items[call->index];
}

void
call_set_add(struct call_set *set, const struct heap_function *owner, const struct heap_stack *call)
{
	if (owner != call->frame->function) {
		map_set_id(&set->others, heap_listing_id(owner, call), set);
		return;
	}
	while (set->innermost.len <= call->index)
		*ARRAY_PUSH(set->innermost) = false;
	set->innermost.items[call->index] = true;
}

void
call_set_free(struct call_set *set)
{
	free(set->innermost.items);
	map_free(&set->others);
}
