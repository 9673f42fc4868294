/* One run of prof-parse: its inputs, what to do about bad ones, and where records go. */
#ifndef PROF_PARSE_JOB_H
#define PROF_PARSE_JOB_H

#include "batch/batch.h"
#include "formats/shared/format.h"
#include "program/failure-mode.h"
#include "program/filter.h"
#include "program/inputs.h"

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
	bool allow_empty, info;

	struct batch batch;
	struct source source;
	struct recurring salvaged;
	uint32_t heap_inputs;
	ARRAY(struct skipped) skipped;
};

/*
 * Finds the inputs and reads them. When their names come through a pipe, each is read as its name
 * arrives. A bad input is added to skipped; it fails only if the inputs cannot be found.
 */
bool job_read_all(struct job *job, struct operands operands);

#endif
