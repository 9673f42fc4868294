/*
 * A heap profile as LLVM's files arrange it: each function lists the allocation contexts that start
 * in its code, inlined code included, and the call sites in it that contexts pass through.
 */
#ifndef HEAP_HEAP_H
#define HEAP_HEAP_H

#include "base/alloc.h"
#include "base/map.h"
#include "stream/path.h"

struct heap_frame {
	struct heap_function *function;
	uint64_t place;		 /* line offset and column */
	bool inlined;		 /* into the next frame out */
	uint32_t index;		 /* in the heap's frames */
	struct heap_stack *root; /* the stack of this frame alone, once there is one */
};

/* A call stack is a node in a tree whose roots are outermost frames. Equal stacks are one node. */
struct heap_stack {
	struct heap_frame *frame;	 /* the innermost */
	struct heap_stack *caller;	 /* or NULL */
	struct heap_stack *first_callee; /* most have one at most; the others are in a map */
	uint32_t depth;
	uint32_t index; /* below the heap's stack_count */
};

struct heap_context {
	struct heap_stack *stack;
	const uint64_t *numbers; /* see enum block_number */
	uint32_t count;
};

struct heap_call {
	struct heap_stack *stack; /* out to the first frame that is not inlined */
	struct heap_function **callees;
	size_t callee_count;
};

struct heap_function {
	struct span name;
	uint64_t id;
	uint32_t index; /* no other function has it */
	ARRAY(struct heap_context) contexts;
	ARRAY(struct heap_call) calls;
	bool is_listed;
};

struct heap_location {
	struct span file;
	uint32_t line;
};

/* A variable; or, if the name is a hashed one, the string literal with that hash. */
struct heap_datum {
	struct span name;
	uint64_t accesses;
	struct heap_location *locations;
	size_t location_count;
};

/* Starts zeroed. All text is in the stream's spelling. */
struct heap {
	ARRAY(struct heap_function *) listed; /* those that have a record, in order */
	ARRAY(struct heap_frame *) frames;
	uint32_t stack_count;
	ARRAY(struct heap_datum) data;
	ARRAY(struct span) cold; /* named as data are */

	struct map function_map, frame_map, stack_map;
	struct arena arena;
};

/* These find or make. A real name must last as long as the heap. */
struct heap_function *heap_function_by_id(struct heap *heap, uint64_t id);
struct heap_function *heap_function_by_name(struct heap *heap, struct span name);
struct heap_frame *heap_frame(struct heap *heap, struct heap_function *function, uint64_t place,
			      bool inlined);

/* Of 1 to LIMIT_NESTING frames, innermost first. */
struct heap_stack *heap_stack(struct heap *heap, struct heap_frame *const *frames, size_t depth);

/* Gives the function a record, which it needs before any context or call, and returns it. */
struct heap_function *heap_list(struct heap *heap, struct heap_function *function);

/* Lists the function, and appends the contexts and calls that a reader has gathered in record. */
void heap_add_record(struct heap *heap, struct heap_function *function,
		     const struct heap_function *record);

/* The next frame out if this one is inlined into it, else NULL. */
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
 * Visits the call sites that a context implies, until visit returns false: one for each frame but
 * the first, which belongs to that frame's function and spans all the frames of its instruction.
 */
typedef bool heap_call_visitor(void *context, struct heap_function *owner, struct heap_stack *call);
bool heap_implied_calls(struct heap *heap, struct heap_stack *stack, heap_call_visitor *visit,
			void *context);

/* Equal for equal arguments only, so it can serve as a map's id. */
static inline uint64_t
heap_listing_id(const struct heap_function *owner, const struct heap_stack *stack)
{
	return (uint64_t)owner->index << 32 | stack->index;
}

void heap_free(struct heap *heap);

#endif
