/*
 * Totals as llvm-cov counts them: function by function, and not from a file's lines. So a line
 * that two functions share counts twice, and a template is as covered as its best instantiation.
 */
#ifndef COVERAGE_SUMMARY_H
#define COVERAGE_SUMMARY_H

#include "coverage/lines.h"

enum cov_measure {
	COV_REGIONS,
	COV_FUNCTIONS,
	COV_INSTANTIATIONS,
	COV_LINES,
	COV_BRANCHES,
	COV_CONDITIONS, /* of MC/DC decisions */
	COV_MEASURE_COUNT,
};

struct cov_summary {
	struct cov_tally of[COV_MEASURE_COUNT];
};

/* segments is working memory for both of these. */
struct cov_summary cov_summarize_function(const struct cov_function *function,
					  struct cov_segments *segments);
struct cov_summary cov_summarize_file(const struct cov_file *file, struct cov_segments *segments);

void cov_summary_add(struct cov_summary *sum, const struct cov_summary *more);

/* From 0 to 100, and 0 if there is nothing to cover. */
static inline double
cov_percent(struct cov_tally tally)
{
	return tally.total ? (double)tally.covered / (double)tally.total * 100 : 0;
}

/* Whether the compiler knew a condition's value, so that no test can cover it. */
bool cov_condition_is_folded(const struct cov_function *function,
			     const struct cov_decision *decision, uint32_t condition);

/* The outcomes of a function's branches that are not folded. */
struct cov_tally cov_branch_tally(const struct cov_function *function);

/* The conditions of a decision that are not folded. */
struct cov_tally cov_decision_tally(const struct cov_function *function,
				    const struct cov_decision *decision);

/*
 * Lists the functions that a file defines, keyed and sorted by where they start. Those with the
 * same key are instantiations of one function. The caller frees the list.
 */
struct keyed *cov_file_definitions(const struct cov_file *file, size_t *count);

#endif
