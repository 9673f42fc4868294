/* llvm-profdata's options for supplementing, and what they add to a pipeline. */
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

/* Rows for a table of options. */
/* clang-format off */
#define SUPPLEMENT_MERGE_OPTIONS(o) \
	OPT_STRING(0, "supplement-instr-with-sample", "FILE", &(o)->samples, \
		   "warm the cold functions that this sample profile finds hot"), \
	LLVM_NUMBER("suppl-min-size-threshold", &(o)->min_counters, \
		    "but not those with fewer counters"), \
	OPT_STRING(0, "zero-counter-threshold", "RATIO", &(o)->zero_ratio, \
		   "distrust those with a greater share of zeros"), \
	LLVM_NUMBER("instr-prof-cold-threshold", &(o)->cold_count, "the count that is cold in them")
/* clang-format on */

/* Adds prof-supplement, and returns the prof-parse stage that reads its samples. */
struct stage *add_supplement(struct pipeline *pipeline, const struct common_options *common,
			     const struct supplement_options *o);

#endif
