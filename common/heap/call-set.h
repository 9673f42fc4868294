/* A set of call sites. Each is a stack together with its owner, the function that lists it. */
#ifndef HEAP_CALL_SET_H
#define HEAP_CALL_SET_H

#include "heap/heap.h"

/* Start with it zeroed. */
struct call_set {
	/*
	 * The owner is usually the function of the innermost frame. Such a call site is just a flag
	 * here, at the index of its stack.
	 */
	ARRAY(bool) innermost;
	struct map others;
};

bool call_set_has(const struct call_set *set, const struct heap_function *owner,
		  const struct heap_stack *call);
void call_set_add(struct call_set *set, const struct heap_function *owner,
		  const struct heap_stack *call);
void call_set_free(struct call_set *set);

#endif
