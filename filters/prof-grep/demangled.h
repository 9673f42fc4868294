/* prof-grep --demangle: finds the demangled form of every name before any record is matched. */
#ifndef PROF_GREP_DEMANGLED_H
#define PROF_GREP_DEMANGLED_H

#include "program/filter.h"
#include "report/labels.h"

/* Start with a zeroed struct. */
struct demangled {
	struct labels labels;
	struct arena names; /* the labels point to these */
	struct source copy; /* of the filter's input */
};

/*
 * Reads the filter's whole input, and makes a demangled label for each name in it. The filter then
 * reads the same records again, from a temporary copy. Errors are left in the filter.
 */
void demangle_input(struct demangled *demangled, struct filter *filter, const char *demangler);

/* Call it after filter_finish. */
void demangled_free(struct demangled *demangled);

#endif
