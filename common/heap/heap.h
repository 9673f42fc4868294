/*
 * A heap profile, arranged as in LLVM's files. An allocation context is a call stack that allocated
 * memory, with statistics of those allocations. Each function has a record that lists the contexts
 * which start in its code, inlined code included, and its call sites that any context passes
 * through. A function that lists a context or call site is called its owner.
 */
#ifndef HEAP_HEAP_H
#define HEAP_HEAP_H

#include "base/alloc.h"
#include "base/map.h"
#include "stream/path.h"

struct heap_frame {
	struct heap_function *function;
	uint64_t place;		 /* line offset and column */
	bool inlined;		 /* it is inlined into the next frame out */
	uint32_t index;		 /* its position in heap->frames */
	struct heap_stack *root; /* the stack of this frame alone, once there is one */
};

/* A call stack is a node in a tree whose roots are outermost frames. Equal stacks are one node. */
struct heap_stack {
	struct heap_frame *frame;	 /* the innermost */
	struct heap_stack *caller;	 /* or NULL */
	struct heap_stack *first_callee; /* most stacks have at most one; others are in stack_map */
	uint32_t depth;
	uint32_t index; /* unique, and below heap->stack_count */
};

struct heap_context {
	struct heap_stack *stack;
	const uint64_t *numbers; /* see enum block_number */
	uint32_t count;
};

struct heap_call {
	struct heap_stack *stack; /* runs out to the first frame that is not inlined */
	struct heap_function **callees;
	size_t callee_count;
};

struct heap_function {
	struct span name;
	uint64_t id;
	uint32_t index; /* unique within the heap */
	ARRAY(struct heap_context) contexts;
	ARRAY(struct heap_call) calls;
	bool is_listed;
};

struct heap_location {
	struct span file;
	uint32_t line;
};

/* The accesses to a variable or, if the name is a hashed one, to the literal with that hash. */
struct heap_datum {
	struct span name;
	uint64_t accesses;
	struct heap_location *locations;
	size_t location_count;
};

/* Start with it zeroed. All its names are escaped as in the stream. */
struct heap {
	ARRAY(struct heap_function *) listed; /* those that have a record, in order */
	ARRAY(struct heap_frame *) frames;
	uint32_t stack_count;
	ARRAY(struct heap_datum) data;
	ARRAY(struct span) cold; /* variables and literals known to be cold */

	struct map function_map, frame_map, stack_map;
	struct arena arena;
};

/* These return the existing object, or create it. A name must last as long as the heap. */
struct heap_function *heap_function_by_id(struct heap *heap, uint64_t id);
struct heap_function *heap_function_by_name(struct heap *heap, struct span name);
struct heap_frame *heap_frame(struct heap *heap, struct heap_function *function, uint64_t place,
			      bool inlined);

/* Returns the stack of these frames, innermost first. depth is from 1 to LIMIT_NESTING. */
struct heap_stack *heap_stack(struct heap *heap, struct heap_frame *const *frames, size_t depth);

/* Adds the function to heap->listed, and returns it. Do this before giving it contexts or calls. */
struct heap_function *heap_list(struct heap *heap, struct heap_function *function);

/* Lists the function, and appends the contexts and calls that a reader has gathered in record. */
void heap_add_record(struct heap *heap, struct heap_function *function,
		     const struct heap_function *record);

/* Returns the caller if the stack's innermost frame is inlined into it, or else NULL. */
static inline struct heap_stack *
heap_inliner(const struct heap_stack *stack)
{
	return stack->frame->inlined ? stack->caller : NULL;
}

static inline uint64_t
heap_number(const struct heap_context *context, enum block_number which)
{
	return (uint32_t)which < context->count ? context->numbers[which] : 0;
}

/*
 * Visits the call sites that a context's stack implies, and stops if visit returns false. Every
 * frame but the innermost implies one. Its owner is that frame's function, and its stack is all the
 * frames at the same address, which are several where code was inlined.
 */
typedef bool heap_call_visitor(void *context, struct heap_function *owner, struct heap_stack *call);
bool heap_implied_calls(struct heap *heap, struct heap_stack *stack, heap_call_visitor *visit,
			void *context);

/* Returns a number that is unique to this owner and stack, for use as a map's id. */
static inline uint64_t
heap_listing_id(const struct heap_function *owner, const struct heap_stack *stack)
{
	return (uint64_t)owner->index << 32 | stack->index;
}

void heap_free(struct heap *heap);

#endif
