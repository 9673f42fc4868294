/* Emits a heap profile as records. */
#ifndef HEAP_EMIT_H
#define HEAP_EMIT_H

#include "base/diag.h"
#include "heap/heap.h"
#include "stream/writer.h"

/* Emits the records of one input. heap_begin_import makes one. */
struct heap_emitter {
	struct sink sink;
	bool ordered;	/* emit every entry of the file, with an order field */
	uint32_t input; /* the number of this input, which starts each order field */

	uint32_t position;
	ARRAY(struct field) fields;
	ARRAY(uint64_t) numbers;
	struct recurring overflows;
};

/* How a file lists a context. */
struct listing {
	struct span owner; /* if empty, the innermost function and all that it is inlined into */
	bool no_calls;	   /* do not derive call sites from its stack */
	uint64_t times;
};

void heap_emit_context(struct heap_emitter *emitter, struct span key, const uint64_t *numbers,
		       uint32_t count, struct listing listing);
void heap_emit_call(struct heap_emitter *emitter, struct span key, struct span owner,
		    struct heap_function *const *callees, size_t callee_count);

/*
 * Emits a whole profile. Unless ordered is set, entries that only repeat others or can be derived
 * from them get no record.
 */
void heap_emit_all(struct heap_emitter *emitter, struct heap *heap);

/* Reports how many counts overflowed, if many did, and frees the emitter. */
void heap_emitter_finish(struct heap_emitter *emitter);

#endif
