/*
 * A pipeline of the filters that are installed beside prof-llvm. It is built one argument at a
 * time, and then either run, without a shell, or printed.
 */
#ifndef DROPIN_PIPELINE_H
#define DROPIN_PIPELINE_H

#include <sys/types.h>

#include "base/arena.h"
#include "base/error.h"
#include "base/options.h"

enum { MAX_STAGES = 16 };

/* One filter of a pipeline. */
struct stage {
	string_list words; /* the filter's name, then its arguments */
	struct pipeline *pipeline;
	struct stage *consumer; /* the stage that reads this one's output, or NULL */
	size_t operand;		/* which of the consumer's words names that output; 0 for stdin */
	const char *failure;	/* an extra message to print if this stage fails, or NULL */
	pid_t pid;
	int pipe[2];
};

/*
 * Start with a zeroed struct, and set the first three members. Do not copy or move it, because its
 * stages point to it.
 */
struct pipeline {
	const char *directory; /* where the filters are; ends in a slash */
	const char *release;   /* from --llvm, or the name llvm-profdata-N; or NULL */
	bool explain;

	struct stage stages[MAX_STAGES];
	size_t count;
	struct stage *last;
	struct arena arena;
};

/* Whether a word of the command line is this option, after one dash or two. */
static inline bool
is_llvm_option(const char *word, const char *name)
{
	return word[0] == '-' && strcmp(word + 1 + (word[1] == '-'), name) == 0;
}

/* The two options that llvm-profdata does not have. */
#define PIPELINE_OPTIONS(pipeline)                                                         \
	OPT_STRING(0, "llvm", "N", &(pipeline)->release, "write files that LLVM N reads"), \
	    OPT_FLAG(0, "explain", &(pipeline)->explain,                                   \
		     "print the pipeline instead of running it")

/*
 * Appends a filter. Every filter but the first reads the output of the one before it, and is given
 * --strict.
 */
struct stage *pipeline_add(struct pipeline *pipeline, const char *filter);

/* Adds a filter whose output is the next word of stage, as <(filter) in a shell. */
struct stage *stage_add_producer(struct stage *stage, const char *filter);

void stage_word(struct stage *stage, const char *word);

/* These add an option to a stage, unless its value is false, NULL or OPTION_UNSET. */
#define OPTION_UNSET UINT64_MAX
void stage_flag(struct stage *stage, const char *option, bool is_set);
void stage_string(struct stage *stage, const char *option, const char *value);
void stage_number(struct stage *stage, const char *option, uint64_t value);

/* Adds a file operand, in a form that cannot be taken for an option. */
void stage_file(struct stage *stage, const char *path);

/* Limits the threads of this process and of each filter that it starts. 0 changes nothing. */
void limit_all_threads(uint64_t threads);

/* Writes the pipeline to standard output as a bash command line. */
bool pipeline_explain(const struct pipeline *pipeline, struct error *error);

/*
 * Runs the pipeline, or prints it if explain is set. Returns 0 if every stage succeeded, and
 * otherwise 1. The first stage to fail stops the others.
 */
int pipeline_run(struct pipeline *pipeline);

void pipeline_free(struct pipeline *pipeline);

#endif
