/* Finds the branches that the use of a macro brings into a function. */
#ifndef COVERAGE_BRANCHES_H
#define COVERAGE_BRANCHES_H

#include "coverage/files.h"

typedef ARRAY(const struct cov_branch *) cov_branch_list;

/* Appends the branches of a file ID, after those of the expansions inside it. */
void cov_branches_within(cov_branch_list *list, const struct cov_function *function,
			 uint32_t file_id);

/* Whether a branch is a constant, so that neither side counts. */
static inline bool
cov_branch_is_folded(const struct cov_branch *branch)
{
	return branch->true_is_folded && branch->false_is_folded;
}

#endif
