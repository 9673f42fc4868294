/* A report is a list of figures: llvm-profdata's sentences, or a tab-separated row for each. */
#ifndef PROF_OVERLAP_REPORT_H
#define PROF_OVERLAP_REPORT_H

#include "stream/record.h"

enum side { BASE, TEST, SIDES };

struct report {
	bool is_table;
	const char *labels[SIDES];

	struct buf text;
	const struct record *function; /* what the figures are about; NULL for the program */
	const char *topic;	       /* what the names of their measures start with */
};

/* Starts the figures of the whole program. */
void report_program(struct report *report);

/* A label is for the text, and has a line's indent; a measure is for the table. */
void report_count(struct report *report, const char *label, const char *measure, uint64_t count);
void report_sum(struct report *report, const char *label, const char *measure, double sum);
void report_share(struct report *report, const char *label, const char *measure, double share);

/* Says that a profile has no counts of this kind, and so no shares. */
void report_no_counts(struct report *report, enum side side, const char *kind);

static inline double
share_of(double part, double whole)
{
	return whole > 0 ? part / whole : 0;
}

#endif
