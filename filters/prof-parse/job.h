/* One run of prof-parse: its inputs, what to do about bad ones, and where records go. */
#ifndef PROF_PARSE_JOB_H
#define PROF_PARSE_JOB_H

#include "filter/failure-mode.h"
#include "filter/filter.h"
#include "filter/inputs.h"
#include "formats/shared/format.h"
#include "record-output.h"

struct skipped {
	const char *path, *reason;
	enum problem problem; /* as in struct error */
	const char *details;
};

struct job {
	struct filter filter;
	struct inputs inputs;
	struct read_options reading;
	int failure_mode, kind;
	uint64_t threads;
	bool is_by_input, is_by_program, allow_empty, info;

	struct record_output record_output;
	struct source source;
	struct recurring salvaged;
	uint32_t heap_inputs;
	ARRAY(struct skipped) skipped;
};

/*
 * Whether an input's records are held until all of it has been read. They must be when the job can
 * succeed without that input, so that a bad one leaves nothing in the output.
 */
static inline bool
job_holds_back(const struct job *job)
{
	return job->failure_mode == FAIL_IF_ALL || job->failure_mode == FAIL_NEVER;
}

/* Adds an input to skipped. The path must last as long as the job. */
void job_skip(struct job *job, const char *path, const struct error *error);

/* Reads one input by itself. A bad one is added to skipped, and does not set the job's error. */
void job_read(struct job *job, const struct input *input);

#endif
