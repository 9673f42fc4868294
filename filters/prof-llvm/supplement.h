/* llvm-profdata's options for supplement profiles, and what they add to a pipeline. */
#ifndef PROF_LLVM_SUPPLEMENT_H
#define PROF_LLVM_SUPPLEMENT_H

#include "commands.h"

struct supplement_options {
	bool none;
};

#define SUPPLEMENT_DEFAULTS \
	{                   \
		0           \
	}

/* Rows for a table of options, each with its comma. */
#define SUPPLEMENT_MERGE_OPTIONS(o)

/* Adds the stages that come after prof-merge, before --function selects and prof-fmt writes. */
void supplement_merge_stages(struct pipeline *pipeline, const struct common_options *common,
			     const struct supplement_options *o);

#endif
