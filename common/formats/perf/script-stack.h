/*
 * Resolves the call stacks of perf script's text. Some releases of perf print a frame as an
 * address, and others, such as 6.1, as an offset in its file. Nothing in the text says which.
 */
#ifndef FORMATS_PERF_SCRIPT_STACK_H
#define FORMATS_PERF_SCRIPT_STACK_H

#include "formats/perf/processes.h"

struct printed_frame {
	uint64_t number;
	const struct perf_module *module; /* NULL if the text does not name it */
};

/* What has been learnt of one text. Starts zeroed. */
struct stack_resolver {
	enum { FRAMES_UNDECIDED, FRAMES_ARE_ADDRESSES, FRAMES_ARE_OFFSETS } form;
	uint64_t ambiguous_leaves; /* offsets that several modules have code at */
};

struct printed_stack {
	const struct printed_frame *frames;
	size_t depth;
	uint64_t newest_target; /* the address that the last branch went to, or 0 */
};

/* Fills resolved, which has room for the stack. */
void resolve_stack(struct stack_resolver *resolver, struct locator *locator,
		   struct printed_stack stack, struct perf_address *resolved);

#endif
