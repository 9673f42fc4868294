/* Temporal traces, from a file to records and from records to a file's reservoir. */
#ifndef FORMATS_INSTR_TRACES_H
#define FORMATS_INSTR_TRACES_H

#include "formats/shared/format.h"

/* Appends a name to the key of a trace, which starts empty. */
void trace_append(struct buf *key, struct span name);

void import_trace(const struct import *import, struct span key, uint64_t weight, uint64_t times);

/* For a file that saw more traces than it kept. */
void import_traces_dropped(const struct import *import, uint64_t seen, uint64_t kept);

struct trace {
	struct span names; /* with commas between */
	uint64_t length, weight;
};

struct reservoir {
	ARRAY(struct trace) traces;
	uint64_t seen;
};

/* Shortens and samples the profile's traces, alike for equal profiles. The caller frees traces. */
struct reservoir sample_traces(const struct profile *profile, const struct write_options *options);

#endif
