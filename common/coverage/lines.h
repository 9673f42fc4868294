/*
 * The coverage of one source file, line by line. This is what line records hold, and what the
 * reports show, whether the counts came from functions, from line records or from both.
 *
 * Push lines, outcomes and entries in any order, and then call cov_lines_finish.
 */
#ifndef COVERAGE_LINES_H
#define COVERAGE_LINES_H

#include "coverage/segments.h"
#include "stream/schema.h"

/*
 * Tools number the branches of a line each in its own way, and counts add up only within one
 * numbering. So each has its own range of columns, which starts at one of these.
 */
#define COV_UNKNOWN_ARCS UINT32_C(0)	    /* only this column: any compiler may have made them */
#define COV_COLUMNS UINT32_C(1)		    /* of the source, from LLVM's coverage maps */
#define COV_BLOCKS UINT32_C(1000000000)	    /* plus the block number of a tracefile */
#define COV_LLVM_PAIRS UINT32_C(2000000000) /* plus that of a tracefile from llvm-cov */
/* These have one column each, and the index is the outcome's number on the line. */
#define COV_CLANG_ARCS UINT32_C(3000000000) /* of clang --coverage */
#define COV_GCC_ARCS UINT32_C(3000000001)
#define COV_GCC_CONDITIONS UINT32_C(3000000002) /* of -fcondition-coverage without arcs */

/*
 * One way that a branch can go. A condition at a column of the source has two: an even index for
 * true, and the next for false. The branches in a macro belong to the place where it is used, and
 * are numbered on from there. A way that the compiler knew to be impossible has no outcome.
 */
struct cov_outcome {
	uint32_t line, column, index;
	bool is_throw; /* only an exception goes this way */
	uint64_t count;
};

/* Whether the column is one of the source, so that the index also tells true from false. */
static inline bool
cov_outcome_has_column(const struct cov_outcome *outcome)
{
	return outcome->column >= COV_COLUMNS && outcome->column < COV_BLOCKS;
}

/*
 * An instantiation of a function that starts on a line, and how often it was entered. With only a
 * line, a count and a name, it also serves for an input of prof-cov --by-input that ran the line.
 */
struct cov_entry {
	uint32_t line;
	/* GCC knows where the name is, and LLVM where the body starts. What is not known is 0. */
	uint32_t name_column, body_column, last_line;
	/* cov_lines_group_functions sets these two. */
	uint32_t function; /* the same for the instantiations of one function of the source */
	bool is_further;   /* the entry before it is of the same function */
	uint64_t count;
	struct span name; /* as the compiler spells it; the memory stays the caller's */
};

static inline bool
cov_entries_share_extent(const struct cov_entry *a, const struct cov_entry *b)
{
	return a->line == b->line && a->name_column == b->name_column &&
	       a->body_column == b->body_column && a->last_line == b->last_line;
}

/* A field of a line record that concerns MC/DC. coverage/conditions.h makes sense of them. */
struct cov_field {
	uint32_t line;
	enum tag tag; /* TAG_CONDITION, TAG_TERM, TAG_DECISION or TAG_VECTOR */
	uint64_t place;
	uint64_t count;	   /* of a condition */
	uint32_t function; /* of a condition: see cov_function_number; 0 if it is not known */
	struct span text;  /* of the others, as the stream spells it */
};

/* A line that has code. cov_lines_finish sets all but its number and its count. */
struct cov_line {
	uint32_t number;
	uint32_t noutcomes, nentries, ninputs;
	uint64_t count;
	const struct cov_outcome *outcomes; /* by column, and then by index */
	const struct cov_entry *entries;    /* by function, and then by name */
	const struct cov_entry *inputs;	    /* by name */
};

typedef ARRAY(struct cov_entry) cov_entry_list;

/* Starts zeroed. */
struct cov_lines {
	ARRAY(struct cov_line) lines;
	ARRAY(struct cov_outcome) outcomes;
	cov_entry_list entries, inputs;
	ARRAY(struct cov_field) conditions; /* few lines have any, so no line points to its own */
	struct arena texts;		    /* for those fields whose text is nowhere else */
	bool keeps_uncounted;		    /* outcomes and entries on lines that have no count */
};

/*
 * Adds what the functions of a file say about its lines, apart from MC/DC. It leaves the file's
 * segments in segments. Threads may share a file, if each has its own lines and segments.
 */
void cov_lines_add_file(struct cov_lines *lines, const struct cov_file *file,
			struct cov_segments *segments);

/*
 * Sorts everything, sums what was added more than once, and gives each line its outcomes, entries
 * and inputs. Those that have no line to belong to are dropped, unless keeps_uncounted is set.
 */
void cov_lines_finish(struct cov_lines *lines);

/* Does that again for the entries alone, after they were changed. */
void cov_lines_finish_entries(struct cov_lines *lines);

/* The first of the finished conditions that does not come before a field, or the end of them. */
const struct cov_field *cov_lines_find_field(const struct cov_lines *lines,
					     const struct cov_field *field);

/* A pass over finished lines that also stops at the uncounted ones. Start with only lines set. */
struct cov_line_pass {
	const struct cov_lines *lines;
	struct cov_line line;
	bool has_count;
	size_t next_line, next_outcome, next_entry, next_condition;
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

/* Each outcome counts as a branch, and the instantiations of a function count as one. */
struct cov_totals {
	struct cov_tally lines, branches, functions;
	struct cov_tally conditions; /* cov_conditions_judge counts these */
	uint64_t samples; /* the sum of the lines' counts, which only reports of heat show */
};

/* The totals of finished lines. */
struct cov_totals cov_lines_totals(const struct cov_lines *lines);

void cov_totals_add(struct cov_totals *sum, const struct cov_totals *more);

#endif
