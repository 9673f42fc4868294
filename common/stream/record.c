/* Operations on a single record: its heat, copying it, and replacing the names in it. */
#include "stream/record.h"

uint64_t
record_apply_fraction(const struct record *record, uint64_t count)
{
	const uint64_t billionths = record_value(record, TAG_BILLIONTHS);

	return billionths && count
		   ? MAX(1, scale_nearest(count, (struct ratio){billionths, BILLION}))
		   : count;
}

uint64_t
record_heat(const struct record *record)
{
	uint64_t largest = 0;

	if (!record_has_counters(record))
		return record->heat;
	for (uint32_t i = 0; i < record->ncounts; i++)
		largest = MAX(largest, record->counts[i]);
	return schema_of(record->type)->has_fraction ? record_apply_fraction(record, largest)
						     : largest;
}

bool
record_has_flag(const struct record *record, const char *word)
{
	for (uint32_t i = 0; i < record->nfields; i++)
		if (record->fields[i].tag == TAG_FLAG && span_is(record->fields[i].text, word))
			return true;
	return false;
}

struct record *
record_copy(struct arena *arena, const struct record *record)
{
	struct record *copy = arena_copy(arena, record, sizeof *record);

	copy->name = arena_span(arena, record->name);
	copy->key = arena_span(arena, record->key);
	copy->counts =
	    arena_copy(arena, record->counts, record->ncounts * record_count_size(record));
	copy->fields = arena_copy(arena, record->fields, record->nfields * sizeof *record->fields);
	for (uint32_t i = 0; i < copy->nfields; i++)
		copy->fields[i].text = arena_span(arena, record->fields[i].text);
	return copy;
}

bool
comment_is(const struct record *record, const char *word, struct span *rest)
{
	*rest = record->key;
	return record->type.kind == KIND_COMMENT && span_skip(rest, SPAN("#")) &&
	       span_is(span_cut_word(rest), word);
}

struct renaming {
	name_mapper *map;
	void *context;
	bool changed;
};

static struct span
rename_one(struct renaming *renaming, struct span name, enum name_role role)
{
	struct span mapped = renaming->map(renaming->context, name, role);

	if (mapped.ptr == name.ptr || span_equal(mapped, name))
		return name;
	renaming->changed = true;
	return mapped;
}

/*
 * Items have commas between them. In a path, each name follows its item's first colon. In a stack,
 * an item may have a module before its last plus.
 */
static struct span
rename_list(struct renaming *renaming, struct arena *arena, struct span list, enum text_form form)
{
	const bool is_path = form == TEXT_PATH;
	struct buf renamed = {0};
	const char *copied = list.ptr;

	if (span_is(list, is_path ? "." : "-"))
		return list;
	for (struct span rest = list; rest.len;) {
		struct span name = span_cut(&rest, ',');

		if (is_path)
			span_cut(&name, ':');
		if (form == TEXT_STACK && (name.len = span_find_last(name, '+')) == SPAN_ABSENT)
			continue;

		struct span mapped = rename_one(renaming, name, NAME_IN_KEY);

		if (mapped.ptr != name.ptr) {
			buf_put(&renamed, span_between(copied, name.ptr));
			buf_put(&renamed, mapped);
			copied = name.ptr + name.len;
		}
	}
	if (!renamed.len)
		return list;
	buf_put(&renamed, span_between(copied, list.ptr + list.len));
	list = arena_span(arena, buf_view(&renamed));
	buf_free(&renamed);
	return list;
}

bool
record_map_names(struct record *record, struct arena *arena, name_mapper *map, void *context)
{
	const struct kind_schema *schema = schema_of(record->type);
	struct renaming renaming = {map, context, false};

	if (schema->counts != COUNTS_NONE)
		record->name = rename_one(&renaming, record->name, NAME_IN_KEY);
	if (schema->key == TEXT_NAME)
		record->key = rename_one(&renaming, record->key, NAME_IN_KEY);
	if (schema->key == TEXT_NAMES || schema->key == TEXT_PATH || schema->key == TEXT_STACK)
		record->key = rename_list(&renaming, arena, record->key, schema->key);
	for (uint32_t i = 0; i < record->nfields; i++) {
		struct field *field = &record->fields[i];

		if (tag_schemas[field->tag].text == TEXT_NAME)
			field->text = rename_one(&renaming, field->text, NAME_IN_FIELD);
		else if (tag_schemas[field->tag].text == TEXT_NAMES)
			field->text = rename_list(&renaming, arena, field->text, TEXT_NAMES);
	}
	return renaming.changed;
}
