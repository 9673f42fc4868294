/* The options of prof-fmt that concern reports and pictures. */
#ifndef FORMATS_SHARED_REPORT_OPTIONS_H
#define FORMATS_SHARED_REPORT_OPTIONS_H

#include "base/options.h"

struct report_write_options {
	bool demangle;
	const char *demangler; /* or NULL */
};

/* Rows for a table of options. The struct starts zeroed. */
#define REPORT_WRITE_OPTIONS(options)                                                           \
	OPT_FLAG(0, "demangle", &(options)->demangle, "pass a report's names through c++filt"), \
	    OPT_STRING(0, "demangler", "PROGRAM", &(options)->demangler, "or through PROGRAM")

/* The program that was asked for, or NULL. */
static inline const char *
chosen_demangler(const struct report_write_options *options)
{
	return options->demangler ? options->demangler : options->demangle ? "c++filt" : NULL;
}

#endif
