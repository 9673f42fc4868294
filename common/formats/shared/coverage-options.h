/* The options of prof-fmt that concern reports of source coverage. */
#ifndef FORMATS_SHARED_COVERAGE_OPTIONS_H
#define FORMATS_SHARED_COVERAGE_OPTIONS_H

#include "base/options.h"

struct coverage_write_options {
	bool lists_uncovered;
};

/* Rows for a table of options. The struct starts zeroed. */
#define COVERAGE_WRITE_OPTIONS(options)                       \
	OPT_FLAG(0, "uncovered", &(options)->lists_uncovered, \
		 "list the lines that never ran in -t table")

#endif
