/*
 * Modified condition/decision coverage: was each condition of a Boolean expression, or "decision",
 * shown to decide the result alone? Line records say so in fields, which prof-stream(5) defines.
 *
 * GCC and tracefiles give a verdict on each outcome of a condition, and those simply add. clang
 * gives the test vectors that ran, and it takes a pair of them to cover a condition. The two may
 * come from different runs, so the stream keeps the vectors, and only a report judges them.
 */
#ifndef COVERAGE_CONDITIONS_H
#define COVERAGE_CONDITIONS_H

#include "coverage/lines.h"

struct cov_condition {
	uint64_t counts[2]; /* how often it was shown to decide when true, and when false */
	bool has_side[2];   /* neither if it is constant, or if a tracefile excludes it */
	uint32_t function;  /* from GCC: see cov_function_number */
	struct span text;   /* from a tracefile, as the stream spells it; or empty */
	/* From clang. The counts are 1 if it has a pair of vectors, and otherwise 0. */
	struct cov_range range;
	uint32_t pair[2];
};

/* One of clang's decisions, or all the conditions of a line's other decisions of one size. */
struct cov_condition_group {
	uint32_t line, nconditions;
	uint32_t size; /* how many conditions each decision has, not counting constants */
	struct cov_condition *conditions;
	struct cov_tally tally;

	bool has_vectors; /* it is clang's */
	bool is_in_macro; /* llvm-cov leaves such decisions out of its totals, and so do we */
	uint32_t nvectors;
	struct cov_vector *vectors;
};

/* The verdicts on one file. Starts zeroed, and points into the lines that were judged. */
struct cov_conditions {
	ARRAY(struct cov_condition_group) groups; /* by line */
	struct arena arena;
};

/*
 * Judges finished lines, and returns the totals as the compiler's own tool counts them. gcov counts
 * both outcomes of a condition, in every instantiation. llvm-cov counts a condition once, and takes
 * a function's best instantiation. If a file has both sorts, the one that covers more is kept.
 */
struct cov_tally cov_conditions_judge(struct cov_conditions *judged, const struct cov_lines *lines);

struct cov_line_groups {
	const struct cov_condition_group *items;
	size_t len;
	struct cov_tally tally;
};

/* Call this for lines in rising order. *next starts at 0, and is where the last call ended. */
struct cov_line_groups cov_conditions_on(const struct cov_conditions *judged, uint32_t line,
					 size_t *next);

void cov_conditions_free(struct cov_conditions *judged);

#endif
