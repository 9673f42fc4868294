/* One run of prof-parse: its inputs, what to do about bad ones, and where records go. */
#ifndef PROF_PARSE_JOB_H
#define PROF_PARSE_JOB_H

#include "filter/filter.h"
#include "filter/inputs.h"
#include "formats/shared/format.h"
#include "record-output.h"

enum failure_mode { FAIL_IF_ANY, FAIL_IF_ALL, FAIL_NEVER, FAIL_SALVAGE };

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
	bool allow_empty, info;

	struct record_output record_output;
	struct source source;
	struct source ahead; /* if it is open, it holds all of the next input to be read */
	struct recurring salvaged;
	uint32_t heap_inputs;
	ARRAY(struct skipped) skipped;
};

/* If the job may go on without a file, its records wait until it is known to be whole. */
static inline bool
job_holds_back(const struct job *job)
{
	return job->failure_mode == FAIL_IF_ALL || job->failure_mode == FAIL_NEVER;
}

/* Reads one input by itself. A bad one is noted; only what ends the job sets its error. */
void job_read(struct job *job, const struct input *input);

/* The same, while another thread loads the input that will be read next; that may be NULL. */
void job_read_ahead(struct job *job, const struct input *input, const struct input *next);

/*
 * Finds the inputs and reads them, folding raw files on several threads. Names that come through a
 * pipe are read as they arrive. Fails if the inputs cannot be found.
 */
bool job_read_all(struct job *job, struct operands operands);

#endif
