/*
 * An overlap report is a list of figures. Each is printed either as llvm-profdata's line of text,
 * or as a tab-separated row.
 */
#ifndef PROF_OVERLAP_REPORT_H
#define PROF_OVERLAP_REPORT_H

#include "stream/record.h"

enum side { BASE, TEST, SIDES };

struct report {
	bool is_table;
	const char *labels[SIDES];

	struct buf text;
	const struct record *function; /* what the figures are about; NULL for the program */
	const char *topic;	       /* the prefix of each measure's name in the table */
};

/* Starts the figures of the whole program. */
void report_program(struct report *report);

/*
 * These add one figure. label, which includes its indent, names the figure in the text. measure
 * names it in the table.
 */
void report_count(struct report *report, const char *label, const char *measure, uint64_t count);
void report_sum(struct report *report, const char *label, const char *measure, double sum);
void report_share(struct report *report, const char *label, const char *measure, double share);

/* Reports that a profile has no counts of this kind, so that it cannot be compared. */
void report_no_counts(struct report *report, enum side side, const char *kind);

static inline double
share_of(double part, double whole)
{
	return whole > 0 ? part / whole : 0;
}

#endif
