/* The options of prof-fmt that concern instrumentation profiles. */
#ifndef FORMATS_INSTR_OPTIONS_H
#define FORMATS_INSTR_OPTIONS_H

#include "base/options.h"

struct instr_write_options {
	uint64_t version; /* of an indexed file, or 0 to choose */
	uint64_t max_traces, max_trace_length;
	bool no_vtable_names;

	/* For show. */
	bool counts, call_targets, memop_sizes, vtables;
	bool cs, covered, as_text, below_cutoff;
	bool traces, binary_ids, file_version;
	uint64_t value_cutoff;
	string_list cutoffs;
};

#define INSTR_WRITE_DEFAULTS                                 \
	{                                                    \
		.max_traces = 100, .max_trace_length = 10000 \
	}

#endif
