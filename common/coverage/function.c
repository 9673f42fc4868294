/* Sets of functions, and the independence pairs of MC/DC. */
#include "coverage/function.h"

/* A second path of a file is found as a source that has the index of the first. */
static struct cov_source *
add_path(struct cov_set *set, struct span path, size_t index)
{
	struct cov_source *source = arena_alloc(&set->arena, sizeof *source);

	*source = (struct cov_source){{arena_string(&set->arena, path), path.len},
				      .index = (uint32_t)index};
	map_put_text(&set->sources_by_path, source);
	return source;
}

const struct cov_source *
cov_set_source(struct cov_set *set, struct span path)
{
	struct cov_source *source = map_get_text(&set->sources_by_path, path);

	if (source)
		return set->sources.items[source->index];

	const struct span first = set->paths ? source_path_identify(set->paths, path) : path;

	source = map_get_text(&set->sources_by_path, first);
	if (!source) {
		source = add_path(set, first, set->sources.len);
		*ARRAY_PUSH(set->sources) = source;
	}
	if (!span_equal(first, path))
		add_path(set, path, source->index);
	return source;
}

static bool
have_same_regions(const struct cov_function *a, const struct cov_function *b)
{
	if (a->nregions != b->nregions)
		return false;
	for (uint32_t i = 0; i < a->nregions; i++)
		if (a->regions[i].kind != b->regions[i].kind ||
		    memcmp(&a->regions[i].range, &b->regions[i].range, sizeof(struct cov_range)) !=
			0)
			return false;
	return true;
}

void
cov_set_number_versions(struct cov_set *set)
{
	struct map versions = {0};

	map_reserve(&versions, set->functions.len);
	for (size_t i = 0; i < set->functions.len; i++) {
		struct cov_function *function = &set->functions.items[i];
		const uint64_t hash = hash_span(function->files[0]->index, function->name);
		struct map_probe probe = map_probe(&versions, hash);
		const struct cov_function *known;

		function->version = 0;
		while ((known = map_next(&versions, &probe)) && !have_same_regions(known, function))
			function->version++;
		if (known)
			function->version = known->version;
		else if (function->version < UINT8_MAX)
			map_insert(&versions, hash, function);
		for (uint32_t id = 0; function->version && id < function->nfiles; id++) {
			struct cov_source *source = set->sources.items[function->files[id]->index];

			source->last_version = MAX(source->last_version, function->version);
		}
	}
	map_free(&versions);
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

bool
cov_is_vector(struct span text)
{
	for (size_t i = 0; i + 2 < text.len; i++)
		if (text.ptr[i] != COV_TRUE && text.ptr[i] != COV_FALSE &&
		    text.ptr[i] != COV_NOT_EVALUATED)
			return false;
	return span_ends(text, SPAN("=T")) || span_ends(text, SPAN("=F"));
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
