/* A pipeline of sibling filters: built word by word, then run without a shell, or explained. */
#ifndef PROF_LLVM_PIPELINE_H
#define PROF_LLVM_PIPELINE_H

#include <sys/types.h>

#include "base/arena.h"
#include "base/error.h"
#include "base/options.h"

enum { MOST_STAGES = 16 };

struct stage {
	string_list words;
	struct pipeline *pipeline;
	struct stage *reader; /* the stage that takes its output; NULL for the last */
	size_t operand;	      /* which of the reader's words names it; 0 for standard input */
	const char *failure;  /* a last message if it fails, or NULL */
	pid_t pid;
	int pipe[2];
};

/* Starts zeroed, but for the first three, and must not move. */
struct pipeline {
	const char *directory; /* of the filters, with its slash */
	const char *release;   /* from --llvm, or the name llvm-profdata-N; or NULL */
	bool explain;

	struct stage stages[MOST_STAGES];
	size_t count;
	struct stage *last;
	struct arena arena;
};

/* The two options that llvm-profdata does not have. */
#define PIPELINE_OPTIONS(pipeline)                                                         \
	OPT_STRING(0, "llvm", "N", &(pipeline)->release, "write files that LLVM N reads"), \
	    OPT_FLAG(0, "explain", &(pipeline)->explain,                                   \
		     "print the pipeline instead of running it")

/* Appends a filter. All but the first read the one before, and get --strict. */
struct stage *pipeline_add(struct pipeline *pipeline, const char *filter);

/* Adds a filter whose output is the next word of stage, as <(filter) in a shell. */
struct stage *stage_add_feeder(struct stage *stage, const char *filter);

void stage_word(struct stage *stage, const char *word);

/* Each of these adds nothing for false, NULL or OPTION_UNSET. */
#define OPTION_UNSET UINT64_MAX
void stage_flag(struct stage *stage, const char *option, bool is_set);
void stage_string(struct stage *stage, const char *option, const char *value);
void stage_number(struct stage *stage, const char *option, uint64_t value);

/* Adds a file operand, in a form that cannot be taken for an option. */
void stage_file(struct stage *stage, const char *path);

/* Writes it to standard output, as a line for bash. */
bool pipeline_explain(const struct pipeline *pipeline, struct error *error);

/* Runs or explains it. Returns 0 if every stage did, else 1. The first to fail stops the others. */
int pipeline_run(struct pipeline *pipeline);

void pipeline_free(struct pipeline *pipeline);

#endif
