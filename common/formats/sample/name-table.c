/* Collects and numbers the names that a binary sample profile refers to. */
#include "formats/sample/name-table.h"

#include "base/sort.h"
#include "stream/name.h"

/* The copies lie close together, which makes looking them up much faster. */
static const struct listed_name *
find_or_add(struct name_table *table, struct span name, uint64_t hash)
{
	struct listed_name *listed;

	for (struct probe probe = map_probe(&table->index, hash);
	     (listed = map_next(&table->index, &probe));)
		if (span_equal(listed->name, name))
			return listed;
	listed = *ARRAY_PUSH(table->names) = arena_alloc(&table->arena, sizeof *listed);
	*listed =
	    (struct listed_name){arena_span(&table->arena, name), (uint32_t)(table->names.len - 1)};
	map_insert(&table->index, hash, listed);
	return listed;
}

/* A look-up misses the cache three times in a row. In a batch, the waits overlap. */
static void
answer_requests(struct name_table *table)
{
	const struct name_request *requests = table->requests;
	const struct map *index = &table->index;
	const size_t count = table->nrequests;
	uint64_t hashes[NAME_BATCH];

	map_reserve(&table->index, index->len + NAME_BATCH);
	for (size_t i = 0; i < count; i++) {
		hashes[i] = hash_span(0, requests[i].name);
		PREFETCH(&index->slots[map_probe(index, hashes[i]).at]);
	}
	for (size_t i = 0; i < count; i++) {
		struct probe probe = map_probe(index, hashes[i]);
		const struct listed_name *likely = map_next(index, &probe);

		if (likely)
			prefetch_bytes(likely, sizeof *likely + requests[i].name.len);
	}
	for (size_t i = 0; i < count; i++)
		*requests[i].arrival = find_or_add(table, requests[i].name, hashes[i])->arrival;
	table->nrequests = 0;
}

void
name_table_add(struct name_table *table, struct span name, uint32_t *arrival)
{
	prefetch_bytes(name.ptr, name.len);
	table->requests[table->nrequests].name = name;
	table->requests[table->nrequests++].arrival = arrival;
	if (table->nrequests == NAME_BATCH)
		answer_requests(table);
}

static void
add_frame(struct name_table *table, struct frame *frame, bool with_types)
{
	name_table_add(table, frame->name, &frame->rank);
	for (struct field *f = frame->fields; f < frame->fields + frame->nfields; f++)
		if (f->tag == TAG_CALL || (f->tag == TAG_TYPE && with_types))
			name_table_add(table, f->text, &f->rank);
}

void
name_table_build(struct name_table *table, const struct sample_writer *w)
{
	for (size_t i = 0; i < w->trees.roots.len; i++)
		for (struct walk at = walk_from(w->trees.roots.items[i]); at.frame; walk_step(&at))
			if (!at.leaving)
				add_frame(table, at.frame, w->features & HOLDS_TYPES);
	answer_requests(table);
	sort_by_text((void **)table->names.items, table->names.len);
	table->numbers = arena_array(&table->arena, table->names.len, sizeof *table->numbers);
	for (size_t i = 0; i < table->names.len; i++)
		table->numbers[table->names.items[i]->arrival] = (uint32_t)i;
}

void
name_table_free(struct name_table *table)
{
	free(table->names.items);
	map_free(&table->index);
	arena_free(&table->arena);
}

bool
put_terminated(struct buf *out, struct span name, struct error *error)
{
	const size_t start = out->len;

	name_decode(out, name);
	buf_putc(out, '\0');
	return strlen(out->data + start) == out->len - start - 1 ||
	       fail(error, "%.*s: this format cannot hold a NUL in a name", SPAN_BRIEF(name));
}
