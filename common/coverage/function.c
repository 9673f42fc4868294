/* Sets of functions, their sums, and the independence pairs of MC/DC. */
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
	for (size_t i = 0; i < set->adopted.len; i++)
		arena_free(&set->adopted.items[i]);
	free(set->adopted.items);
	free(set->functions.items);
	free(set->sources.items);
	map_free(&set->sources_by_path);
	arena_free(&set->arena);
	*set = (struct cov_set){0};
}

static bool
same_range(struct cov_range a, struct cov_range b)
{
	return a.line == b.line && a.column == b.column && a.end_line == b.end_line &&
	       a.end_column == b.end_column;
}

static bool
same_region(const struct cov_region *a, const struct cov_region *b)
{
	return same_range(a->range, b->range) && a->file == b->file && a->kind == b->kind &&
	       a->expanded_file == b->expanded_file;
}

static bool
same_branch(const struct cov_branch *a, const struct cov_branch *b)
{
	return same_range(a->range, b->range) && a->file == b->file && a->kind == b->kind &&
	       a->true_is_folded == b->true_is_folded && a->false_is_folded == b->false_is_folded;
}

static bool
same_decision(const struct cov_decision *a, const struct cov_decision *b)
{
	return same_range(a->range, b->range) && a->file == b->file &&
	       a->nconditions == b->nconditions &&
	       memcmp(a->conditions, b->conditions, a->nconditions * sizeof *a->conditions) == 0;
}

bool
cov_function_same_shape(const struct cov_function *a, const struct cov_function *b)
{
	if (!span_equal(a->name, b->name) || a->hash != b->hash || a->nfiles != b->nfiles ||
	    a->nregions != b->nregions || a->nbranches != b->nbranches ||
	    a->ndecisions != b->ndecisions || a->is_single_byte != b->is_single_byte)
		return false;
	for (uint32_t i = 0; i < a->nfiles; i++)
		if (a->files[i] != b->files[i])
			return false;
	for (uint32_t i = 0; i < a->nregions; i++)
		if (!same_region(&a->regions[i], &b->regions[i]))
			return false;
	for (uint32_t i = 0; i < a->nbranches; i++)
		if (!same_branch(&a->branches[i], &b->branches[i]))
			return false;
	for (uint32_t i = 0; i < a->ndecisions; i++)
		if (!same_decision(&a->decisions[i], &b->decisions[i]))
			return false;
	return true;
}

int
cov_vector_compare(const void *a, const void *b)
{
	const struct cov_vector *left = a, *right = b;

	return left->result != right->result ? COMPARE(left->result, right->result)
					     : COMPARE(left->rank, right->rank);
}

/* Merges two ordered lists of test vectors. A vector that is in both is kept once. */
static void
unite_vectors(struct cov_decision *sum, const struct cov_decision *more, struct arena *arena)
{
	struct cov_vector *united =
	    arena_array(arena, (size_t)sum->nvectors + more->nvectors, sizeof *united);
	uint32_t count = 0, i = 0, j = 0;

	while (i < sum->nvectors || j < more->nvectors) {
		int order = i == sum->nvectors ? 1 : -1;

		if (i < sum->nvectors && j < more->nvectors)
			order = cov_vector_compare(&sum->vectors[i], &more->vectors[j]);
		if (order <= 0) {
			united[count++] = sum->vectors[i++];
			j += order == 0;
			continue;
		}
		united[count] = more->vectors[j++];
		united[count].values = arena_copy(arena, united[count].values, sum->nconditions);
		count++;
	}
	sum->vectors = united;
	sum->nvectors = count;
}

void
cov_function_add(struct cov_function *sum, const struct cov_function *more, struct arena *arena)
{
	sum->count = saturating_add(sum->count, more->count);
	for (uint32_t i = 0; i < sum->nregions; i++)
		sum->regions[i].count =
		    saturating_add(sum->regions[i].count, more->regions[i].count);
	for (uint32_t i = 0; i < sum->nbranches; i++) {
		struct cov_branch *branch = &sum->branches[i];

		branch->true_count =
		    saturating_add(branch->true_count, more->branches[i].true_count);
		branch->false_count =
		    saturating_add(branch->false_count, more->branches[i].false_count);
	}
	for (uint32_t i = 0; i < sum->ndecisions; i++)
		if (more->decisions[i].nvectors)
			unite_vectors(&sum->decisions[i], &more->decisions[i], arena);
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
