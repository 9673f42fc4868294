#include "formats/covmap/origins.h"

void
origin_add_build(struct origin *origin, struct builds *builds, struct span id)
{
	struct build *build = builds_find(builds, id);
	const bool is_stranger = builds->has_objects && !build->is_object;

	origin->is_apart = is_stranger && (origin->builds ? origin->is_apart : !origin->nrecords);
	if (is_stranger)
		origin->stranger = build;
	build->is_profiled = builds->has_profiled = true;
	build_list_add(builds, &origin->builds, build);
}

void
origin_add_name(struct origin *origin, const struct mapped_name *name)
{
	for (const struct function_map *map = name->maps; map; map = map->next) {
		for (const struct build_list *at = map->builds; at && map->use == MAP_USED;
		     at = at->rest) {
			struct build *build = at->build;

			build->nshared = build->last_origin == origin ? build->nshared + 1 : 1;
			build->last_origin = origin;
			origin->has_whole_program |=
			    build->has_main && build->nshared == build->nfunctions;
		}
	}
}

/* A later file of a build may lack the functions that it did not run, so the first one decides. */
static enum origin_verdict
judge_apart(const struct origin *origin)
{
	struct build *build = origin->stranger;

	if (!build->verdict)
		build->verdict = origin->has_own_function && !origin->has_whole_program
				     ? ORIGIN_OTHER_PROGRAM
				     : ORIGIN_OTHER_BUILD;
	return build->verdict;
}

void
origins_judge(origin_list origins)
{
	bool has_sum_of_programs = false, fits_entirely = true;

	for (size_t i = 0; i < origins.len; i++) {
		const struct origin *origin = origins.items[i];

		has_sum_of_programs |= !origin->builds && origin->nrecords;
		fits_entirely &= !origin->has_own_function && !origin->stale.count;
	}
	for (size_t i = 0; i < origins.len; i++) {
		struct origin *origin = origins.items[i];
		/* When prof-parse adds programs together, it leaves only main with each id. */
		const bool was_added = has_sum_of_programs && origin->nrecords <= 1;

		if (origin->is_apart && !was_added)
			origin->verdict = origin->nrecords ? judge_apart(origin) : ORIGIN_OURS;
		else if (origin->stranger)
			origin->verdict = fits_entirely ? ORIGIN_MIXED : ORIGIN_OTHER_PROGRAM;
	}
}
