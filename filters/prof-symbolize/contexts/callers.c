/* Names the calls of each stack once, with the tail calls that belong between them. */
#include "callers.h"

void
caller_finder_start(struct caller_finder *finder, struct unwinder *unwinder,
		    const struct module *module, struct chain *no_calls, bool restores_tail_calls)
{
	finder->stacks = &unwinder->stacks;
	finder->stacks->empty.note = no_calls;
	for (size_t i = 0; restores_tail_calls && i < unwinder->stretches.len; i++) {
		const struct taken_branch *branch = unwinder->stretches.items[i]->branch;

		if (branch->from->module == module && branch->to->module == module)
			tail_calls_add(&finder->tail_calls, branch);
	}
}

static struct chain *
add_tail_calls(struct caller_finder *finder, const struct chain *stack,
	       const struct function *function)
{
	const struct route *route =
	    tail_calls_between(&finder->tail_calls, stack->caller, function);
	struct chain *calls = stack->note;

	for (; route; route = route->rest)
		calls = finder->add_call(finder->context, calls, route->jump, false);
	return calls;
}

static void *
calls_of_stack(void *context, const struct chain *stack)
{
	struct caller_finder *finder = context;
	const struct point *call = stack->caller;

	return finder->add_call(finder->context,
				add_tail_calls(finder, stack->outer, call->site.function), call,
				stack->depth == 1);
}

struct chain *
find_callers(struct caller_finder *finder, struct chain *stack, const struct function *function)
{
	chain_note(finder->stacks, stack, calls_of_stack, finder);
	return add_tail_calls(finder, stack, function);
}

void
caller_finder_free(struct caller_finder *finder)
{
	tail_calls_free(&finder->tail_calls);
}
