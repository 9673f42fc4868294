#include "report/gcov-names.h"

#include "base/map.h"
#include "gcov/build.h"

/* A function's name, and the first function that was seen to have it. */
struct name {
	struct span text, path;
	uint32_t definition; /* a checksum of where the source defines it */
	bool is_shared;
};

struct numbered {
	struct span number; /* the record's own name, PATH:NUMBER */
	struct span path;
	const struct name *name;
};

struct names {
	struct map by_text, by_number;
	struct arena arena;
};

/* An inline function is in many objects, and is still one function, with one definition. */
static void
learn(struct names *names, const struct record *record)
{
	const struct field *field = record_field(record, TAG_NAME);
	const uint32_t definition = (uint32_t)(record->hash >> 32);
	struct span path;
	uint32_t ident;

	if (!field || map_get_text(&names->by_number, record->name) ||
	    !gcov_split_name(record->name, &path, &ident))
		return;

	struct numbered *numbered = arena_alloc(&names->arena, sizeof *numbered);
	struct name *name = map_get_text(&names->by_text, field->text);

	numbered->number = arena_span(&names->arena, record->name);
	numbered->path = (struct span){numbered->number.ptr, path.len};
	if (!name) {
		name = arena_alloc(&names->arena, sizeof *name);
		*name = (struct name){arena_span(&names->arena, field->text), numbered->path,
				      definition, false};
		map_put_text(&names->by_text, name);
	}
	name->is_shared |= name->definition != definition && !span_equal(name->path, path);
	numbered->name = name;
	map_put_text(&names->by_number, numbered);
}

static struct record *
renamed(struct names *names, const struct record *record, struct buf *scratch)
{
	const struct numbered *numbered = map_get_text(&names->by_number, record->name);
	struct record bare = *record;

	bare.nfields = 0;
	if (numbered) {
		scratch->len = 0;
		if (numbered->name->is_shared) {
			buf_put(scratch, numbered->path);
			buf_putc(scratch, ':');
		}
		buf_put(scratch, numbered->name->text);
		bare.name = buf_view(scratch);
	}

	struct record *copy = record_copy(&names->arena, &bare);

	for (uint32_t i = 0; i < copy->ncounts; i++)
		copy->counts[i] = record_apply_fraction(record, copy->counts[i]);
	return copy;
}

static void
rename_profile(struct names *names, struct profile *profile)
{
	const enum shape_policy shapes = profile->merge.rules.shapes;
	ARRAY(struct record *) records = {0};
	struct error impossible = {0}; /* records of one family always mix */
	struct buf scratch = {0};

	for (size_t i = 0; i < profile->records.len; i++)
		if (profile->records.items[i]->type.kind == KIND_GCOV)
			*ARRAY_PUSH(records) = renamed(names, profile->records.items[i], &scratch);
	if (records.len) {
		profile_free(profile);
		profile_init(profile, shapes);
		for (size_t i = 0; i < records.len; i++)
			profile_add(profile, records.items[i], &impossible);
		profile_finish(profile);
	}
	free(records.items);
	buf_free(&scratch);
}

void
name_gcov_functions(struct profile *profiles, size_t count)
{
	struct names names = {0};

	for (const struct profile *p = profiles; p < profiles + count; p++)
		for (size_t i = 0; profile_has(p, FAMILY_GCOV) && i < p->records.len; i++)
			learn(&names, p->records.items[i]);
	for (struct profile *p = profiles; p < profiles + count; p++)
		if (profile_has(p, FAMILY_GCOV))
			rename_profile(&names, p);
	map_free(&names.by_text);
	map_free(&names.by_number);
	arena_free(&names.arena);
}
