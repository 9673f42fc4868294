/* The options of prof-fmt that concern reports and pictures. */
#ifndef FORMATS_REPORT_OPTIONS_H
#define FORMATS_REPORT_OPTIONS_H

#include "base/options.h"

struct report_write_options {
	bool none;
};

/* Rows for a table of options, each with its comma. The struct starts zeroed. */
#define REPORT_WRITE_OPTIONS(options)

#endif
