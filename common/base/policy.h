/*
 * Every point on which prof can do as LLVM's tools do, in place of what it thinks right. Code tests
 * the one policy that it depends on, and only this module knows which switch turns that on. The
 * policies are set before any work starts, and never change afterwards.
 */
#ifndef BASE_POLICY_H
#define BASE_POLICY_H

#include <stdbool.h>

#include "base/span.h"

/* All are off by default. */
struct llvm_policies {
	/* Reading raw files. */
	bool leaves_foreign_targets;   /* a call into another module keeps the MD5 0 */
	bool skips_unusable_functions; /* one without a name or with a wild count is no error */

	/* Symbolizing. */
	bool misplaces_head_counts;    /* a callee's go to a context apart from its body */
	bool guesses_caller_sizes;     /* by line, one that is only on stacks gets another's size */
	bool drops_undescribed_stacks; /* those that start in code without debug information */

	/* Summing and editing. */
	bool keeps_first_shape;	    /* a function's other shapes are dropped */
	bool matches_fewer_names;   /* only whole, mangled names of functions are matched */
	bool counts_inlinees_twice; /* flattening adds one that is in its base profile already */
	bool ignores_trace_weights;
	bool accepts_empty_results; /* an order file or a sparse profile may have no functions */

	/* Writing. */
	bool writes_only_asked_parts; /* optional parts of a file are not kept from the inputs */
	bool names_only_own_targets;  /* text names a target only if it has a record itself */
	bool keeps_static_spellings;  /* FILE:NAME and FILE;NAME stay apart */
	bool writes_gcc_version_704;
	bool reports; /* reports have LLVM's forms and figures, with their quirks */

	/* Coverage. */
	bool keeps_paths_as_written; /* no file is looked at to tell which source a path is */
	bool chooses_first_map;	     /* of a function's maps, whichever build ran */
	bool wraps_counts;	     /* a negative or huge count wraps around */
	bool takes_only_maps;	     /* objects load as in llvm-cov, which takes no .gcno files */

	/* Messages have LLVM's words. */
	bool messages;
	struct span name;    /* the name that the drop-in was run under */
	struct span command; /* "merge" or the like, or empty */
};

extern struct llvm_policies like_llvm;

/* Turns on all but the messages. It is what --first and --as-llvm do. */
void policy_work_as_llvm(void);

/* Turns on the messages, in this process and in those that it starts. */
void policy_speak_as_llvm(const char *name, const char *command);

/* Takes the messages over from the process that started this one. */
void policy_inherit(void);

#endif
