/* Links and checks the expansions of a function; see expansions.h. */
#include "coverage/expansions.h"

#include <inttypes.h>

#include "coverage/limits.h"

static bool
find_parents(const struct cov_function *function, struct cov_file_link *links, struct error *error)
{
	for (uint32_t file = 0; file < function->nfiles; file++)
		links[file] = (struct cov_file_link){.parent = COV_NO_FILE};
	for (uint32_t i = 0; i < function->nregions; i++) {
		const struct cov_region *region = &function->regions[i];
		const uint32_t shown = region->expanded_file;

		if (region->kind != COV_EXPANSION)
			continue;
		if (shown >= function->nfiles)
			return fail(error,
				    "an expansion shows a file that the function does not have");
		if (links[shown].parent != COV_NO_FILE)
			return fail(error, "expansions loop, or two of them show file %" PRIu32,
				    shown);
		links[shown] = (struct cov_file_link){.parent = region->file, .expansion = i};
	}
	return true;
}

bool
cov_link_expansions(const struct cov_function *function, struct cov_file_link *links,
		    struct error *error)
{
	if (!find_parents(function, links, error))
		return false;
	for (uint32_t file = 0; file < function->nfiles; file++) {
		uint32_t at = file, steps = 0;

		/* Climb to a file ID whose depth is known. A loop has none, and hits the limit. */
		for (; at != COV_NO_FILE && !links[at].depth && steps <= LIMIT_NESTING; steps++)
			at = links[at].parent;

		uint32_t depth = steps + (at == COV_NO_FILE ? 0 : links[at].depth);

		if (depth > LIMIT_NESTING)
			return fail(error,
				    "expansions loop, or nest deeper than the limit of %" PRIu32,
				    LIMIT_NESTING);
		for (at = file; steps; steps--, at = links[at].parent)
			links[at].depth = depth--;
	}
	return true;
}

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
