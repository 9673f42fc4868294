/* llvm-profdata's options for sample profiles, and what they add to a pipeline. */
#ifndef PROF_LLVM_SAMPLE_H
#define PROF_LLVM_SAMPLE_H

#include "commands.h"

struct sample_options {
	bool none;
};

#define SAMPLE_DEFAULTS \
	{               \
		0       \
	}

/* Rows for a table of options, each with its comma. */
#define SAMPLE_MERGE_OPTIONS(o)
#define SAMPLE_SHOW_OPTIONS(o)

/* These add words to the stage that reads, writes or shows. */
void sample_parse_words(struct stage *parse, const struct sample_options *o);
void sample_write_words(struct stage *fmt, const struct sample_options *o);
void sample_show_words(struct stage *fmt, const struct sample_options *o);

/* Adds the stages that come after prof-merge, before --function selects and prof-fmt writes. */
void sample_merge_stages(struct pipeline *pipeline, const struct common_options *common,
			 const struct sample_options *o);

/* Adds those that come after the selection; type is what prof-fmt will write. */
void sample_final_stages(struct pipeline *pipeline, const char *type,
			 const struct sample_options *o);

#endif
