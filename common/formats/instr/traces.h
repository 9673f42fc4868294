/*
 * Temporal traces, which list functions in the order of their first calls. Readers emit them as
 * records, and writers choose a sample of them, called the reservoir.
 */
#ifndef FORMATS_INSTR_TRACES_H
#define FORMATS_INSTR_TRACES_H

#include "formats/shared/format.h"

/* Appends a function's name to the key of a trace record. The key must start empty. */
void trace_append(struct buf *key, struct span name);

/* Emits a trace that was seen the given number of times. */
void import_trace(const struct import *import, struct span key, uint64_t weight, uint64_t times);

/* Emits a record of how many traces a file saw but did not keep, if there were any. */
void import_traces_dropped(const struct import *import, uint64_t seen, uint64_t kept);

struct trace {
	struct span names; /* separated by commas */
	uint64_t length, weight;
};

struct reservoir {
	ARRAY(struct trace) traces;
	uint64_t seen;
};

/*
 * Chooses the traces that a file will keep, and cuts them to the longest length allowed. Equal
 * profiles give equal samples. The caller frees traces.items.
 */
struct reservoir sample_traces(const struct profile *profile, const struct write_options *options);

#endif
