/*
 * The coverage of one source file, line by line. This is what line records hold, and what the
 * reports show, whether the counts came from functions, from line records or from both.
 *
 * Push lines, outcomes and entries in any order, and then call cov_lines_finish.
 */
#ifndef COVERAGE_LINES_H
#define COVERAGE_LINES_H

#include "coverage/segments.h"

/*
 * One way that a branch can go. A condition has two: an even index for true, and the next for
 * false. The branches in a macro belong to the place where it is used, and are numbered on from
 * there. A way that the compiler knew to be impossible has no outcome.
 */
struct cov_outcome {
	uint32_t line, column, index;
	uint64_t count;
};

/*
 * A function that starts on a line, and how often it was entered. It also serves for an input of
 * prof-cov --by-input, and how often that ran the line.
 */
struct cov_entry {
	uint32_t line;
	uint64_t count;
	struct span name; /* as the compiler spells it; the memory stays the caller's */
};

/* A line that has code. cov_lines_finish sets all but its number and its count. */
struct cov_line {
	uint32_t number;
	uint32_t noutcomes, nentries, ninputs;
	uint64_t count;
	const struct cov_outcome *outcomes; /* by column, and then by index */
	const struct cov_entry *entries;    /* by name */
	const struct cov_entry *inputs;	    /* by name */
};

typedef ARRAY(struct cov_entry) cov_entry_list;

/* Starts zeroed. */
struct cov_lines {
	ARRAY(struct cov_line) lines;
	ARRAY(struct cov_outcome) outcomes;
	cov_entry_list entries, inputs;
	bool keeps_uncounted; /* outcomes and entries on lines that have no count */
};

/*
 * Adds what the functions of a file say about its lines. It leaves the file's segments in
 * segments. Threads may share a file, if each has its own lines and segments.
 */
void cov_lines_add_file(struct cov_lines *lines, const struct cov_file *file,
			struct cov_segments *segments);

/*
 * Sorts everything, sums what was added more than once, and gives each line its outcomes, entries
 * and inputs. Those that have no line to belong to are dropped, unless keeps_uncounted is set.
 */
void cov_lines_finish(struct cov_lines *lines);

/* A pass over finished lines that also stops at the uncounted ones. Start with only lines set. */
struct cov_line_pass {
	const struct cov_lines *lines;
	struct cov_line line;
	bool has_count;
	size_t next_line, next_outcome, next_entry;
};

bool cov_line_pass_next(struct cov_line_pass *pass);

/* Empties the lines for the next file, and keeps their memory. */
void cov_lines_clear(struct cov_lines *lines);
void cov_lines_free(struct cov_lines *lines);

/* How many of some things there are, and how many of them ran. */
struct cov_tally {
	uint64_t covered, total;
};

static inline void
cov_tally_count(struct cov_tally *tally, bool is_covered)
{
	tally->total++;
	tally->covered += is_covered;
}

static inline void
cov_tally_add(struct cov_tally *sum, struct cov_tally more)
{
	sum->covered += more.covered;
	sum->total += more.total;
}

/* Each outcome counts as a branch, and each instantiation as a function. */
struct cov_totals {
	struct cov_tally lines, branches, functions;
};

/* The totals of finished lines. */
struct cov_totals cov_lines_totals(const struct cov_lines *lines);

void cov_totals_add(struct cov_totals *sum, const struct cov_totals *more);

#endif
