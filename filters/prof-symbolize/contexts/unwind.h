/*
 * Replays the branches of each sample backward from its call stack, to learn which calls were open
 * while each piece of code ran.
 */
#ifndef PROF_SYMBOLIZE_UNWIND_H
#define PROF_SYMBOLIZE_UNWIND_H

#include "../account.h"
#include "chain.h"
#include "formats/perf/recording.h"

/* An instruction that the recording mentions. One with no module stands for all code not given. */
struct point {
	struct module *module;
	struct site site;
	uint64_t address;
	struct point *call; /* the call that returns here, or NULL */
	uint8_t kind;
	bool lacks_frame; /* it is in a prologue or an epilogue, where call stacks miss a caller */
};

static inline bool
point_is_call(const struct point *point)
{
	return point->kind == INSTRUCTION_CALL || point->kind == INSTRUCTION_INDIRECT_CALL;
}

struct taken_branch {
	struct point *from, *to;
};

/* A branch, with the code that ran straight up to it, under one call stack. */
struct stretch {
	struct chain *stack; /* of the points of calls, all in the module of the branch's source */
	const struct point *first; /* of that code, or NULL if the sample does not tell */
	const struct taken_branch *branch;
	uint64_t count;
	bool is_straight; /* if that code cannot have run straight, only the branch counts */
};

/* Set catalog, account and stacks.max_depth, and zero the rest. */
struct unwinder {
	struct catalog *catalog;
	struct account *account; /* for the numbers of ranges */
	struct chains stacks;
	ARRAY(struct stretch *) stretches;

	struct point outside;
	ARRAY(struct recorded_module *) modules; /* by the recording's numbers; NULL until used */
	ARRAY(struct open_call) calls;		 /* at the moment of the replay, outermost first */
	ARRAY(struct point *) returns; /* the calls of the sample's stack, innermost first */
	/* The sample's branches, without those that have both ends in outside code. */
	ARRAY(const struct taken_branch *) branches;
	struct map points_by_offset, points_by_site, branches_by_offsets, stretch_index;
	struct arena arena;
};

/* Takes a sample that has branches. Returns FATE_USED, or else why it cannot be unwound. */
enum fate unwind_sample(struct unwinder *unwinder, const struct perf_sample *sample);

struct recorded_module *unwinder_find_module(struct unwinder *unwinder,
					     const struct perf_module *module);

/* The catalog's entry for a module of the recording. Only the first call has to find it. */
static inline struct recorded_module *
unwinder_module(struct unwinder *unwinder, const struct perf_module *module)
{
	return module->number < unwinder->modules.len && unwinder->modules.items[module->number]
		   ? unwinder->modules.items[module->number]
		   : unwinder_find_module(unwinder, module);
}

/* Call it before the samples of another recording, which numbers its modules anew. */
void unwinder_end_recording(struct unwinder *unwinder);

/* Drops the stretches whose count is 0, and frees what only further samples would need. */
void unwinder_finish(struct unwinder *unwinder);

void unwinder_free(struct unwinder *unwinder);

#endif
