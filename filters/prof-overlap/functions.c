/* A table of the base profile's instrumented functions, looked up by name and hash. */
#include "functions.h"

#include "base/diag.h"
#include "stream/name.h"

static uint64_t
key_of(const struct record *record)
{
	return hash_span(hash_id(record->hash), record->name);
}

void
functions_add(struct functions *functions, struct record *record)
{
	struct total *total = arena_alloc(&functions->arena, sizeof *total);

	record_normalize(record);
	total_start(total, record, &functions->arena);
	total->record.name = arena_span(&functions->arena, record->name);
	*ARRAY_PUSH(functions->all) = (struct function){key_of(record), total};
}

static bool
matches(const struct function *function, const struct record *like)
{
	const struct record *held = &function->total->record;

	return held->hash == like->hash && span_equal(held->name, like->name);
}

static const struct function *
find(const struct functions *functions, uint64_t key, const struct record *like)
{
	struct map_probe probe = map_probe(&functions->by_key, key);
	const struct function *function;

	while ((function = map_next(&functions->by_key, &probe)))
		if (matches(function, like))
			break;
	return function;
}

/* Adds a second record of one function to the first, or warns that it cannot. */
static void
add_repeat(struct functions *functions, struct total *total, const struct record *repeat,
	   struct recurring *mismatches, struct recurring *overflows)
{
	if (!total_has_shape_of(total, repeat))
		warn_recurring(mismatches, "%.*s: a second shape (counter mismatch)",
			       SPAN_BRIEF(repeat->name));
	else if (!total_add(total, repeat, &functions->arena))
		warn_recurring(overflows, "%.*s: counter overflow", SPAN_BRIEF(repeat->name));
}

void
functions_index(struct functions *functions)
{
	struct recurring mismatches = {.what = "functions with mismatched shapes"};
	struct recurring overflows = OVERFLOW_WARNINGS;
	struct function *all = functions->all.items;
	struct map *map = &functions->by_key;
	size_t kept = 0;

	map_reserve(map, functions->all.len);
	for (size_t i = 0; i < functions->all.len; i++) {
		const struct record *record = &all[i].total->record;
		const struct function *earlier = find(functions, all[i].key, record);

		if (earlier) {
			add_repeat(functions, earlier->total, record, &mismatches, &overflows);
		} else {
			all[kept] = all[i];
			map_insert(map, all[i].key, &all[kept++]);
		}
	}
	for (size_t i = 0; kept < functions->all.len && i < kept; i++)
		total_settle(all[i].total);
	functions->all.len = kept;
	recurring_finish(&overflows);
	recurring_finish(&mismatches);
}

const struct record *
functions_find(struct functions *functions, const struct record *like)
{
	const struct function *all = functions->all.items, *function;

	/* Try the next function first: two profiles of one program usually have the same order. */
	if (functions->next < functions->all.len && matches(&all[functions->next], like))
		function = &all[functions->next];
	else if (!(function = find(functions, key_of(like), like)))
		return NULL;
	functions->next = (size_t)(function - all) + 1;
	return &function->total->record;
}

static void
index_by_id(struct functions *functions)
{
	size_t count = functions->all.len;
	struct span *names = xcalloc(count, sizeof *names);
	uint64_t *ids = xmalloc_array(count, sizeof *ids);

	for (size_t i = 0; i < count; i++)
		names[i] = functions->all.items[i].total->record.name;
	name_ids(names, count, ids);
	map_reserve(&functions->by_id, count);
	for (size_t i = 0; i < count; i++)
		map_set_id(&functions->by_id, ids[i], &functions->all.items[i].total->record);
	free(names);
	free(ids);
}

/*
 * The MD5s are computed on the first call, because comparing two profiles of one build never needs
 * them.
 */
const struct record *
functions_find_name(struct functions *functions, struct span name)
{
	if (functions->all.len && !functions->by_id.len)
		index_by_id(functions);
	return map_get_id(&functions->by_id, name_id(name));
}

void
functions_free(struct functions *functions)
{
	free(functions->all.items);
	map_free(&functions->by_key);
	map_free(&functions->by_id);
	arena_free(&functions->arena);
}
