/* Profiles of calling contexts, from a recording that has both call stacks and branch stacks. */
#ifndef PROF_SYMBOLIZE_CONTEXTS_H
#define PROF_SYMBOLIZE_CONTEXTS_H

#include "base/bounds.h"
#include "program/failure-mode.h"
#include "samples/tree.h"
#include "unwind.h"

struct job;

/* A callee's context may have one more caller than this, and must still be within the limit. */
enum { DEEPEST_CONTEXT = LIMIT_NESTING - 1 };

/* Start with max_depth as DEEPEST_CONTEXT, and the rest zeroed. */
struct contexts {
	string_list recordings; /* their paths; none if no contexts are wanted */
	int failure_mode;	/* an enum failure_mode */
	uint64_t max_depth;
	bool preinlines, stays_unnested, ignores_tail_calls, ignores_stacks;
	struct unwinder unwinder;
};

#define CONTEXT_OPTIONS(contexts)                                                                \
	OPT_LIST(0, "contexts", "FILE", &(contexts)->recordings,                                 \
		 "write the calling contexts of the recording in FILE; may be repeated"),        \
	    OPT_CHOICE(0, "failure-mode", "MODE", &(contexts)->failure_mode, failure_mode_words, \
		       "what to do about bad recordings"),                                       \
	    OPT_NUMBER(0, "max-depth", "N", &(contexts)->max_depth, 0, DEEPEST_CONTEXT,          \
		       "keep only the N innermost callers of a context"),                        \
	    OPT_FLAG(0, "preinline", &(contexts)->preinlines,                                    \
		     "decide which contexts to inline, and nest those in their callers"),        \
	    OPT_FLAG(0, "no-nest", &(contexts)->stays_unnested,                                  \
		     "with --preinline, leave them as contexts"),                                \
	    OPT_FLAG(0, "no-tail-calls", &(contexts)->ignores_tail_calls,                        \
		     "do not restore the callers that tail calls took off the stack"),           \
	    OPT_FLAG(0, "ignore-stacks", &(contexts)->ignores_stacks,                            \
		     "write a flat profile of the samples that --contexts would use"),           \
	    OPT_AS_LLVM("as-llvm", "place the head counts of contexts as llvm-profgen does")

/* recording.c. Exits if the options do not go together. */
void check_context_usage(const struct job *job, bool has_inputs);

/* Reads and unwinds the recordings, and fills in the account. */
bool job_take_recordings(struct job *job);

/* build.c. Fills empty trees with the contexts of a module. */
void build_contexts(struct trees *trees, struct contexts *contexts, struct module *module,
		    bool by_probe);

#endif
