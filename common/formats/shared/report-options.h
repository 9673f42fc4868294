/* The options of prof-fmt that concern reports and pictures. */
#ifndef FORMATS_SHARED_REPORT_OPTIONS_H
#define FORMATS_SHARED_REPORT_OPTIONS_H

#include "base/options.h"
#include "heap/verdict.h"

struct report_write_options {
	bool demangle;
	const char *demangler; /* a command, or NULL */
	const char *skipped;   /* a regular expression for the frames to leave out, or NULL */
	bool skips_std;
	struct heap_thresholds thresholds;
};

/* Rows for a table of options. Filters that only show or match names take just the first two. */
/* clang-format off */
#define DEMANGLE_OPTIONS(o) \
	OPT_FLAG(0, "demangle", &(o)->demangle, "demangle names with c++filt"), \
	OPT_STRING(0, "demangler", "PROGRAM", &(o)->demangler, \
		   "demangle names with PROGRAM, which may include arguments")
#define REPORT_WRITE_OPTIONS(o) \
	DEMANGLE_OPTIONS(o), \
	OPT_FLAG(0, "skip-std", &(o)->skips_std, \
		 "leave allocator and standard library frames out of call stacks"), \
	OPT_STRING(0, "skip", "REGEX", &(o)->skipped, \
		   "leave the frames that match REGEX out of call stacks"), \
	OPT_REAL(0, "cold-lifetime", "SECONDS", &(o)->thresholds.cold_seconds, UINT32_MAX, \
		 "a cold allocation lives at least SECONDS (default 200)"), \
	OPT_REAL(0, "cold-density", "N", &(o)->thresholds.cold_density, UINT32_MAX, \
		 "a cold allocation has under N accesses per byte per second (default 0.05)"), \
	OPT_FLAG(0, "hot-hints", &(o)->thresholds.has_hot_verdicts, \
		 "call allocations hot, as clang does with -memprof-use-hot-hints"), \
	OPT_REAL(0, "hot-density", "N", &(o)->thresholds.hot_density, UINT32_MAX, \
		 "with --hot-hints, a hot allocation has over N accesses per byte per second " \
		 "(default 1000)")
/* clang-format on */

/* The program that was asked for, or NULL. */
static inline const char *
chosen_demangler(const struct report_write_options *options)
{
	return options->demangler ? options->demangler : options->demangle ? "c++filt" : NULL;
}

#endif
