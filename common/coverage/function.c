/* Sets of functions, and the independence pairs of MC/DC. */
#include "coverage/function.h"

const struct cov_source *
cov_set_source(struct cov_set *set, struct span path)
{
	struct cov_source *source = map_get_text(&set->sources_by_path, path);

	if (source)
		return source;
	source = arena_alloc(&set->arena, sizeof *source);
	source->path = (struct span){arena_string(&set->arena, path), path.len};
	source->index = (uint32_t)set->sources.len;
	*ARRAY_PUSH(set->sources) = source;
	map_put_text(&set->sources_by_path, source);
	return source;
}

void
cov_set_free(struct cov_set *set)
{
	free(set->functions.items);
	free(set->sources.items);
	map_free(&set->sources_by_path);
	arena_free(&set->arena);
	*set = (struct cov_set){0};
}

int
cov_vector_compare(const void *a, const void *b)
{
	const struct cov_vector *left = a, *right = b;

	return left->result != right->result ? COMPARE(left->result, right->result)
					     : COMPARE(left->rank, right->rank);
}

static bool
differ_only_in(const char *a, const char *b, uint32_t nconditions, uint32_t condition)
{
	for (uint32_t i = 0; i < nconditions; i++) {
		const bool differs =
		    a[i] != b[i] && a[i] != COV_NOT_EVALUATED && b[i] != COV_NOT_EVALUATED;

		if (differs != (i == condition))
			return false;
	}
	return true;
}

bool
cov_decision_find_pair(const struct cov_decision *decision, uint32_t condition, uint32_t pair[2])
{
	const struct cov_vector *vectors = decision->vectors;
	uint32_t nfalse = 0;

	while (nfalse < decision->nvectors && !vectors[nfalse].result)
		nfalse++;
	for (uint32_t t = nfalse; t < decision->nvectors; t++) {
		if (vectors[t].values[condition] == COV_NOT_EVALUATED)
			continue;
		for (uint32_t f = 0; f < nfalse; f++) {
			if (vectors[f].values[condition] != vectors[t].values[condition] &&
			    differ_only_in(vectors[f].values, vectors[t].values,
					   decision->nconditions, condition)) {
				pair[0] = f;
				pair[1] = t;
				return true;
			}
		}
	}
	return false;
}
