#include "coverage/branches.h"

/* NOLINTBEGIN(misc-no-recursion): the readers limit how deep expansions nest */
void
cov_branches_within(cov_branch_list *list, const struct cov_function *function, uint32_t file_id)
{
	if (!function->nbranches)
		return;

	struct cov_slice regions = cov_regions_in(function, file_id);
	struct cov_slice branches = cov_branches_in(function, file_id);

	for (uint32_t i = regions.first; i < regions.end; i++)
		if (function->regions[i].kind == COV_EXPANSION)
			cov_branches_within(list, function, function->regions[i].expanded_file);
	for (uint32_t i = branches.first; i < branches.end; i++)
		*ARRAY_PUSH(*list) = &function->branches[i];
}
/* NOLINTEND(misc-no-recursion) */
