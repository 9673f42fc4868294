/* llvm-profdata's options for memory profiles, and what they add to a pipeline. */
#ifndef PROF_LLVM_MEMORY_H
#define PROF_LLVM_MEMORY_H

#include "commands.h"

struct memory_options {
	bool none;
};

#define MEMORY_DEFAULTS \
	{               \
		0       \
	}

/* Rows for a table of options, each with its comma. */
#define MEMORY_MERGE_OPTIONS(o)
#define MEMORY_SHOW_OPTIONS(o)

/* These add words to the stage that reads, writes or shows. */
void memory_parse_words(struct stage *parse, const struct memory_options *o);
void memory_write_words(struct stage *fmt, const struct memory_options *o);
void memory_show_words(struct stage *fmt, const struct memory_options *o);

/* Adds the stages that come after prof-merge, before --function selects and prof-fmt writes. */
void memory_merge_stages(struct pipeline *pipeline, const struct common_options *common,
			 const struct memory_options *o);

/* Whether show has something to read without a profile: the debug info of a binary. */
bool memory_names_input(const struct memory_options *o);

#endif
