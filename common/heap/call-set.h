/* A set of call sites, each a stack as one function lists it. A set starts zeroed. */
#ifndef HEAP_CALL_SET_H
#define HEAP_CALL_SET_H

#include "heap/heap.h"

struct call_set {
	/* Most belong to the function of their innermost frame: a flag for each, by its index. */
	ARRAY(bool) innermost;
	struct map others;
};

bool call_set_has(const struct call_set *set, const struct heap_function *owner,
		  const struct heap_stack *call);
void call_set_add(struct call_set *set, const struct heap_function *owner,
		  const struct heap_stack *call);
void call_set_free(struct call_set *set);

#endif
