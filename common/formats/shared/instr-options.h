/* The options of prof-fmt that concern instrumentation profiles. */
#ifndef FORMATS_SHARED_INSTR_OPTIONS_H
#define FORMATS_SHARED_INSTR_OPTIONS_H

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

/* clang-format off */
#define INSTR_WRITE_OPTIONS(o) \
	OPT_NUMBER(0, "indexed-version", "N", &(o)->version, 7, 14, "write this indexed version"), \
	OPT_NUMBER(0, "max-traces", "N", &(o)->max_traces, 0, UINT32_MAX, \
		   "keep at most N temporal traces (default 100)"), \
	OPT_NUMBER(0, "max-trace-length", "N", &(o)->max_trace_length, 0, UINT64_MAX, \
		   "keep the first N functions of each (default 10000)"), \
	OPT_FLAG(0, "no-vtable-names", &(o)->no_vtable_names, "keep only the MD5s of vtables"), \
	OPT_FLAG('c', "counts", &(o)->counts, "show the counters of the functions shown"), \
	OPT_FLAG(0, "call-targets", &(o)->call_targets, "show the targets of their indirect calls"), \
	OPT_FLAG(0, "memop-sizes", &(o)->memop_sizes, "show the sizes of their memory operations"), \
	OPT_FLAG(0, "vtables", &(o)->vtables, "show the vtables at their virtual calls"), \
	OPT_FLAG(0, "as-text", &(o)->as_text, "show them in LLVM's text format"), \
	OPT_FLAG(0, "cs", &(o)->cs, "show the context-sensitive records instead"), \
	OPT_FLAG(0, "covered", &(o)->covered, "only list the functions that ran"), \
	OPT_NUMBER(0, "value-cutoff", "N", &(o)->value_cutoff, 0, UINT64_MAX, \
		   "pass over functions whose counters are below N"), \
	OPT_FLAG(0, "below-cutoff", &(o)->below_cutoff, "list those functions instead"), \
	OPT_LIST(0, "cutoffs", "SHARE,...", &(o)->cutoffs, \
		 "the cutoffs that --detailed-summary lists, each like 99% or 990000"), \
	OPT_FLAG(0, "traces", &(o)->traces, "show the temporal traces"), \
	OPT_FLAG(0, "binary-ids", &(o)->binary_ids, "show the build ids"), \
	OPT_FLAG(0, "file-version", &(o)->file_version, "show the version of the file")
/* clang-format on */

#endif
