/* The report on two coverages: the lines that were lost, and those that were gained. */
#ifndef PROF_DIFF_LINES_H
#define PROF_DIFF_LINES_H

#include "changes.h"

/* top is the most rows to list, or 0. With tells_totals, they go to standard error. */
void report_lines(const struct profile pair[SIDES], uint64_t top, bool tells_totals,
		  struct output *out, struct error *error);

#endif
