#include "functions.h"

#include "stream/name.h"

static struct total *
find(const struct functions *functions, struct probe probe, struct span name, uint64_t hash)
{
	struct total *total;

	while ((total = map_next(&functions->by_key, &probe)))
		if (total->record.hash == hash && span_equal(total->record.name, name))
			break;
	return total;
}

static struct probe
probe_for(const struct functions *functions, struct span name, uint64_t hash)
{
	return map_probe(&functions->by_key, hash_span(hash_id(hash), name));
}

const struct record *
functions_find(const struct functions *functions, struct span name, uint64_t hash)
{
	const struct total *total = find(functions, probe_for(functions, name, hash), name, hash);

	return total ? &total->record : NULL;
}

void
functions_add(struct functions *functions, struct record *record)
{
	struct probe probe = probe_for(functions, record->name, record->hash);
	struct total *total = find(functions, probe, record->name, record->hash);

	record_normalize(record);
	if (!total) {
		total = arena_alloc(&functions->arena, sizeof *total);
		total_start(total, record, &functions->arena);
		total->record.name = arena_span(&functions->arena, record->name);
		map_insert(&functions->by_key, probe.hash, total);
		*ARRAY_PUSH(functions->all) = total;
	} else if (same_shape(&total->record, record)) {
		total_add(total, record, &functions->arena);
	} else {
		functions->mismatches.what = "functions with mismatched shapes";
		warn_recurring(&functions->mismatches, "%.*s: a second shape (counter mismatch)",
			       SPAN_BRIEF(record->name));
	}
}

static void
index_by_id(struct functions *functions)
{
	size_t count = functions->all.len;
	struct span *names = xcalloc(count, sizeof *names);
	uint64_t *ids = xmalloc_array(count, sizeof *ids);

	for (size_t i = 0; i < count; i++)
		names[i] = functions->all.items[i]->record.name;
	name_ids(names, count, ids);
	map_reserve(&functions->by_id, count);
	for (size_t i = 0; i < count; i++)
		map_set_id(&functions->by_id, ids[i], &functions->all.items[i]->record);
	free(names);
	free(ids);
}

/* Profiles of one build never ask, so the MD5s wait until now. */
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
	recurring_finish(&functions->mismatches);
	free(functions->all.items);
	map_free(&functions->by_key);
	map_free(&functions->by_id);
	arena_free(&functions->arena);
}
