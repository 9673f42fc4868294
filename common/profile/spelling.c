/* Replaces MD5 names by the real names that other records have. spelling.h explains the passes. */
#include "profile/spelling.h"

#include "stream/name.h"

struct wanted {
	struct span name; /* empty until it is found */
	bool in_key;
};

void
spellings_visit_names(struct record *record, struct arena *arena, name_mapper *map, void *context)
{
	if (record->type.kind != KIND_SYMBOL)
		record_map_names(record, arena, map, context);
}

static struct span
want(void *context, struct span name, enum name_role role)
{
	struct spellings *s = context;

	if (!name_is_hashed(name))
		return name;

	struct wanted *wanted = map_get_id(&s->wanted, name_id(name));

	if (!wanted) {
		wanted = arena_array(&s->arena, 1, sizeof *wanted);
		map_put_id(&s->wanted, name_id(name), wanted);
	}
	wanted->in_key = wanted->in_key || role == NAME_IN_KEY;
	return name;
}

void
spellings_want(struct spellings *spellings, struct record *record)
{
	spellings_visit_names(record, NULL, want, spellings);
}

static struct span
learn(void *context, struct span name, enum name_role role)
{
	struct spellings *s = context;
	struct wanted *wanted = name_is_hashed(name) ? NULL : map_get_id(&s->wanted, name_id(name));

	(void)role;
	/* Of two names with one MD5 the lesser wins, whichever came first. */
	if (wanted && (!wanted->name.len || span_compare(name, wanted->name) < 0)) {
		wanted->name = arena_span(&s->arena, name);
		s->any_found = true;
		if (wanted->in_key)
			s->found_for_key = wanted->name;
	}
	return name;
}

void
spellings_learn(struct spellings *spellings, struct record *record)
{
	if (spellings->wanted.len)
		spellings_visit_names(record, NULL, learn, spellings);
}

static struct span
apply(void *context, struct span name, enum name_role role)
{
	const struct spellings *s = context;
	const struct wanted *wanted =
	    name_is_hashed(name) ? map_get_id(&s->wanted, name_id(name)) : NULL;

	(void)role;
	return wanted && wanted->name.len ? wanted->name : name;
}

void
spellings_apply(struct spellings *spellings, struct record *record, struct arena *arena)
{
	if (spellings->any_found)
		spellings_visit_names(record, arena, apply, spellings);
}

void
spellings_add(struct spellings *spellings, struct span name, bool in_key)
{
	struct wanted *wanted = arena_alloc(&spellings->arena, sizeof *wanted);

	*wanted = (struct wanted){.in_key = in_key};
	map_put_id(&spellings->wanted, name_id(name), wanted);
	learn(spellings, name, NAME_IN_FIELD);
}

size_t
spellings_size(const struct spellings *spellings)
{
	return spellings->wanted.cap * sizeof(struct map_slot) + spellings->arena.size -
	       spellings->arena.left;
}

void
spellings_free(struct spellings *spellings)
{
	map_free(&spellings->wanted);
	arena_free(&spellings->arena);
	*spellings = (struct spellings){0};
}

/* Respelled records may now be equal, so they are added up anew. */
static bool
rebuild(struct table *table, struct spellings *spellings)
{
	struct table old = *table;
	bool fits = true;

	*table = (struct table){.keeps_pseudo_counters = old.keeps_pseudo_counters};
	for (size_t i = 0; i < old.entries.len; i++) {
		struct entry *entry = old.entries.items[i];
		const uint32_t nfields = entry->total.record.nfields;

		record_order_fields(&entry->total.record, !entry->total.is_sum);
		spellings_apply(spellings, &entry->total.record, &old.arena);
		fits &= table_add(table, &entry->total.record, entry->source);
		table->last->total.is_sum |=
		    entry->total.is_sum || entry->total.record.nfields < nfields;
	}
	table_free(&old);
	return fits;
}

bool
table_respell(struct table *table)
{
	struct spellings spellings = {0};

	if (!table->may_hold_hashed_names)
		return true;
	table_settle(table);
	for (size_t i = 0; i < table->entries.len; i++)
		spellings_want(&spellings, &table->entries.items[i]->total.record);
	for (size_t i = 0; i < table->entries.len; i++)
		spellings_learn(&spellings, &table->entries.items[i]->total.record);

	bool fits = !spellings.any_found || rebuild(table, &spellings);

	spellings_free(&spellings);
	return fits;
}

static struct span
note_spelling(void *context, struct span name, enum name_role role)
{
	if (role == NAME_IN_KEY)
		*(unsigned *)context |= name_is_hashed(name) ? SPELLED_HASHED : SPELLED_REAL;
	return name;
}

unsigned
key_spellings(struct record *record)
{
	unsigned seen = 0;

	spellings_visit_names(record, NULL, note_spelling, &seen);
	return seen;
}
