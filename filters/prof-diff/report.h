/* prof-diff's report: a row for each function that has changed, and a line of totals. */
#ifndef PROF_DIFF_REPORT_H
#define PROF_DIFF_REPORT_H

#include "changes.h"
#include "io/output.h"

enum row_order {
	LARGEST_FIRST,
	STALE_FIRST, /* needs losses_find, and has columns for what it found */
};

/* Writes the rows: at most top of them, unless top is 0. */
void report_rows(const struct changes *changes, enum row_order order, uint64_t top,
		 struct output *out);

/* Prints how many functions have each status, on standard error. */
void report_totals(const struct changes *changes, enum row_order order);

#endif
