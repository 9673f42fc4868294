/* What summaries of coverage share: rows for files and directories, percentages and line ranges. */
#ifndef REPORT_COVERAGE_OUTLINE_H
#define REPORT_COVERAGE_OUTLINE_H

#include "coverage/coverage.h"

struct outline_row {
	struct span path; /* below the root; that of a directory ends in a slash */
	struct cov_totals totals;
	const struct covered_file *file; /* NULL for a directory */
	struct unpacked_file *unpacked;	 /* of the file, if the outline keeps lines */
};

/*
 * Every file that has code, or for heat samples, and before its files every directory that has
 * more than one entry. A directory with a single entry has no row, since it would only repeat that
 * entry's figures.
 */
struct outline {
	struct span root; /* the directories that all paths start with; it may be empty */
	ARRAY(struct outline_row) rows;
	struct cov_totals totals;
};

/* The outline points into the coverage. Keeping the lines takes several times its memory. */
struct outline outline_of(const struct coverage *coverage, bool keeps_lines);
void outline_free(struct outline *outline);

/* The outcomes of a line's branches, and how many of them were taken. */
struct cov_tally branches_of_line(const struct cov_line *line);

/*
 * Appends a share such as "87.50%", or "-" if there is nothing to cover. It rounds down, so that
 * only full coverage reads as 100%.
 */
void buf_covered_share(struct buf *out, struct cov_tally tally);

/*
 * Appends the lines of a file that never ran, as in "3,7-12". A range goes on over lines without
 * code, but in a patch not over lines that the patch lacks.
 */
void buf_uncovered_ranges(struct buf *out, const struct coverage *coverage,
			  const struct covered_file *file, struct unpacked_file *scratch);

#endif
