/* From a heap profile to records. */
#ifndef HEAP_SCATTER_H
#define HEAP_SCATTER_H

#include "heap/heap.h"
#include "stream/writer.h"

/* Where the records of one input go. It starts zeroed, but for the first three. */
struct scatter {
	struct sink sink;
	bool ordered;	/* a record for every entry of the file, with an order field */
	uint32_t input; /* the first part of that field */

	uint32_t position;
	ARRAY(struct field) fields;
	ARRAY(uint64_t) numbers;
};

struct listing {
	struct span owner; /* empty for every function that the first frame is inlined into */
	bool no_calls;	   /* it implies no call sites */
	uint64_t times;
};

void scatter_context(struct scatter *scatter, struct span key, const uint64_t *numbers,
		     uint32_t count, struct listing listing);
void scatter_call(struct scatter *scatter, struct span key, struct span owner,
		  struct heap_function *const *callees, size_t callee_count);

/* Unless the order is kept, what a file merely repeats or could derive gets no record. */
void scatter_heap(struct scatter *scatter, struct heap *heap);

void scatter_free(struct scatter *scatter);

#endif
