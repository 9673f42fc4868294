/* Turns call stacks, which hold instructions, into chains of the calls that the source has. */
#ifndef PROF_SYMBOLIZE_CALLERS_H
#define PROF_SYMBOLIZE_CALLERS_H

#include "tail-calls.h"

/* Returns a chain with the calls of one more instruction: those it was inlined through, and its
 * own. */
typedef struct chain *call_adder(void *context, struct chain *calls, const struct point *call,
				 bool is_outermost);

/* Set the first two members, and zero the rest. */
struct caller_finder {
	call_adder *add_call;
	void *context;

	struct chains *stacks; /* the note of each is the chain of its calls */
	struct tail_calls tail_calls;
};

/* no_calls is the chain for an empty stack. */
void caller_finder_start(struct caller_finder *finder, struct unwinder *unwinder,
			 const struct module *module, struct chain *no_calls,
			 bool restores_tail_calls);

/* Returns the calls by which a stack has led to a function. */
struct chain *find_callers(struct caller_finder *finder, struct chain *stack,
			   const struct function *function);

void caller_finder_free(struct caller_finder *finder);

#endif
