/* llvm-profdata's options for supplementing an instrumentation profile with a sample profile. */
#ifndef PROF_LLVM_SUPPLEMENT_H
#define PROF_LLVM_SUPPLEMENT_H

#include "commands.h"

struct supplement_options {
	const char *samples, *zero_ratio;
	uint64_t min_counters, cold_count;
};

#define SUPPLEMENT_DEFAULTS                  \
	{                                    \
		.min_counters = OPTION_UNSET \
	}

/* Rows for the option table of merge. */
/* clang-format off */
#define SUPPLEMENT_MERGE_OPTIONS(o) \
	OPT_STRING(0, "supplement-instr-with-sample", "FILE", &(o)->samples, \
		   "raise the counts of cold functions that are hot in sample profile FILE"), \
	LLVM_NUMBER("suppl-min-size-threshold", &(o)->min_counters, \
		    "do not supplement functions with fewer than N counters"), \
	OPT_STRING(0, "zero-counter-threshold", "RATIO", &(o)->zero_ratio, \
		   "only mark a function hot or warm if more than RATIO of its counters are 0"), \
	LLVM_NUMBER("instr-prof-cold-threshold", &(o)->cold_count, \
		    "treat instrumented counts of N or less as cold")
/* clang-format on */

/* Adds prof-supplement, and returns the prof-parse stage that reads its samples. */
struct stage *add_supplement(struct pipeline *pipeline, const struct common_options *common,
			     const struct supplement_options *o);

#endif
