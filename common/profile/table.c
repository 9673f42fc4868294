/* Finds the entry that each record adds to, and sorts the entries. */
#include "profile/table.h"

#include "base/sort.h"
#include "profile/rules.h"
#include "stream/name.h"
#include "stream/print.h"

void
put_identity(struct buf *out, const struct record *record)
{
	if (schema_of(record->type)->key == TEXT_HASH) {
		/* The bytes of a hash, from the highest down, sort as its digits do. */
		char *to = buf_reserve(out, record->name.len + TYPE_MAX + 10);

		to = (char *)memcpy(to, record->name.ptr, record->name.len) + record->name.len;
		*to++ = '\t';
		to = type_print(to, record->type);
		*to++ = '\t';
		store_le64(to, swap64(record->hash));
		buf_commit(out, to + 8);
	} else if (record->type.kind == KIND_FORMAT) {
		struct record format = *record;

		/* The format records of one family are summed, whatever type they describe. */
		format.described = family_type(record->described);
		record_print_identity(out, &format);
	} else {
		record_print_identity(out, record);
	}
}

static inline bool
matches(const struct entry *entry, const struct record *record)
{
	const struct record *held = &entry->total.record;

	return held->hash == record->hash && type_equal(held->type, record->type) &&
	       span_equal(held->key, record->key) && span_equal(held->name, record->name) &&
	       total_has_shape_of(&entry->total, record) &&
	       (record->type.kind != KIND_FORMAT ||
		type_equal(family_type(held->described), family_type(record->described)));
}

static uint64_t
hash_record(const struct record *record)
{
	uint64_t hash =
	    hash_pair(record->hash, (uint32_t)record->type.kind << 16 | record->type.suffixes);

	hash = hash_span(hash, record->name);
	return shape_hash(record->key.len ? hash_span(hash, record->key) : hash, record);
}

/*
 * Whether a field names its target by an MD5. The MD5 0 does not count: it stands for any unknown
 * target, so its real name can never be found.
 */
static bool
has_hashed_target(const struct record *record)
{
	for (uint32_t i = 0; i < record->nfields; i++)
		if (name_is_hashed(record->fields[i].text) && name_id(record->fields[i].text) != 0)
			return true;
	return false;
}

/* Adds an entry for the record, whose identity the caller has put in table->identity. */
static struct entry *
append(struct table *table, const struct record *record, const char *source)
{
	struct entry *entry = arena_alloc(&table->arena, sizeof *entry);
	struct span identity = arena_span(&table->arena, buf_view(&table->identity));

	if (source && (!table->source || strcmp(source, table->source) != 0))
		table->source = arena_string(&table->sources, span_of(source));
	entry->identity = identity;
	entry->successor = NULL;
	entry->source = source ? table->source : NULL;
	total_start(&entry->total, record, &table->arena);
	entry->total.record.name.ptr = identity.ptr;
	entry->total.record.key.ptr = identity.ptr + identity.len - record->key.len;
	table->may_hold_hashed_names =
	    table->may_hold_hashed_names || has_hashed_target(record) ||
	    name_is_hashed(record->name) ||
	    (record->key.len && memchr(record->key.ptr, '%', record->key.len));
	*ARRAY_PUSH(table->entries) = entry;
	if (table->entries.len % 1024 == 0)
		table->usual_size =
		    (table->arena.size - table->arena.left) / table->entries.len / 4 * 5;
	return entry;
}

static struct span
identity_of(struct table *table, const struct record *record)
{
	table->identity.len = 0;
	put_identity(&table->identity, record);
	return buf_view(&table->identity);
}

static void
build_index(struct table *table)
{
	table->out_of_order = true;
	map_reserve(&table->index, table->entries.len);
	for (size_t i = 0; i < table->entries.len; i++) {
		struct entry *entry = table->entries.items[i];
		const struct record shape = total_shape(&entry->total);

		map_insert(&table->index, hash_record(&shape), entry);
	}
}

/* Returns the entry that the record adds to; or makes one from it, and sets *is_new. */
static struct entry *
find(struct table *table, const struct record *record, const char *source, bool *is_new)
{
	struct entry *last = table->last;

	/*
	 * Profiles of one program list their functions in the same order, so try the entry that
	 * came next last time.
	 */
	if (last && last->successor && matches(last->successor, record))
		return last->successor;
	if (!table->out_of_order) {
		*is_new =
		    span_compare(identity_of(table, record), last ? last->identity : SPAN("")) > 0;
		if (*is_new || !last)
			return append(table, record, source);
		if (matches(last, record))
			return last;
		build_index(table);
	}

	struct map_probe probe = map_probe(&table->index, hash_record(record));
	struct entry *entry;

	/* The identity is made while the slot is on its way from memory. */
	PREFETCH(&table->index.slots[probe.at]);
	identity_of(table, record);
	while ((entry = map_next(&table->index, &probe)))
		if (matches(entry, record))
			return entry;
	entry = append(table, record, source);
	map_insert(&table->index, probe.hash, entry);
	*is_new = true;
	return entry;
}

bool
table_add(struct table *table, struct record *record, const char *source)
{
	bool fits = record_normalize(record), is_new = false;
	struct entry *entry = find(table, record, source, &is_new);

	if (table->last && table->last != entry)
		table->last->successor = entry;
	table->last = entry;
	if (is_new)
		return fits;
	if (entry->successor)
		prefetch_bytes(entry->successor, table->usual_size);
	entry->total.is_sum = true;
	if (table->keeps_pseudo_counters && record->ncounts && record_field(record, TAG_PSEUDO))
		memset(record->counts, 0, record->ncounts * sizeof *record->counts);

	const uint32_t fields_before = entry->total.record.nfields;

	fits &= total_add(&entry->total, record, &table->arena);
	table->has_backlog |= total_has_backlog(&entry->total);
	if (entry->total.record.nfields > fields_before && has_hashed_target(record))
		table->may_hold_hashed_names = true;
	return fits;
}

void
table_settle(struct table *table)
{
	for (size_t i = 0; table->has_backlog && i < table->entries.len; i++)
		total_settle(&table->entries.items[i]->total);
	table->has_backlog = false;
}

void
table_sort(struct table *table)
{
	map_free(&table->index);
	table_settle(table);
	if (table->out_of_order)
		sort_by_text((void **)table->entries.items, table->entries.len);
}

size_t
table_size(const struct table *table)
{
	return table->arena.size - table->arena.left + (table->sources.size - table->sources.left) +
	       table->index.cap * sizeof(struct map_slot) +
	       table->entries.cap * sizeof(struct entry *) +
	       table->entries.len * 2 * sizeof(struct keyed);
}

void
table_release_before(struct table *table, const struct entry *entry)
{
	map_free(&table->index);
	arena_free_before(&table->arena, entry);
}

void
table_clear(struct table *table)
{
	map_free(&table->index);
	arena_reset(&table->arena);
	arena_reset(&table->sources);
	table->entries.len = 0;
	table->last = NULL;
	table->source = NULL;
	table->out_of_order = table->has_backlog = table->may_hold_hashed_names = false;
}

void
table_free(struct table *table)
{
	free(table->entries.items);
	map_free(&table->index);
	arena_free(&table->arena);
	arena_free(&table->sources);
	buf_free(&table->identity);
	*table = (struct table){0};
}
