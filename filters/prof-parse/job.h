/* One run of prof-parse: its inputs, what to do about bad ones, and where records go. */
#ifndef PROF_PARSE_JOB_H
#define PROF_PARSE_JOB_H

#include "filter/filter.h"
#include "filter/inputs.h"
#include "formats/format.h"

enum failure_mode { FAIL_IF_ANY, FAIL_IF_ALL, FAIL_NEVER, FAIL_SALVAGE };

struct skipped {
	const char *path, *reason;
};

struct job {
	struct filter filter;
	struct inputs inputs;
	struct read_options reading;
	int failure_mode, kind;
	uint64_t threads;
	bool allow_empty, info;

	struct source source;
	struct recurring salvaged, overflows;
	ARRAY(struct skipped) skipped;
	uint64_t records;
};

/* Reads one input by itself. A bad one is noted; only what ends the job sets its error. */
void job_read(struct job *job, const struct input *input);

/* Writes "#source PATH". */
void job_name_source(struct job *job, const char *path);

/* Reads all the inputs, folding raw files on several threads. */
void job_read_all(struct job *job);

#endif
