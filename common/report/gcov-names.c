#include "report/gcov-names.h"

#include "base/map.h"
#include "gcov/build.h"

/* A function's name, and the first function of the profile in hand that has it. */
struct name {
	struct span text, path;
	const struct profile *profile;
	uint32_t definition; /* a checksum of where the source defines it */
	bool is_shared;
};

struct file {
	struct span path;
	unsigned profiles;  /* those that have it, a bit each */
	bool keeps_a_place; /* some function has the same place in the source in both profiles */
};

struct numbered {
	struct span number; /* the record's own name, PATH:NUMBER */
	struct file *file;
	const struct name *name;     /* or NULL */
	const struct record *record; /* the first, until its profile is renamed */
	unsigned profiles;
	const struct numbered *same; /* the function under its number in the first profile */
	struct numbered *next;	     /* with the same likeness, in the first profile */
};

enum { IN_FIRST = 1, IN_SECOND = 2, IN_BOTH = 3 };

struct names {
	struct map by_text, by_number, files;
	ARRAY(struct numbered *) functions;
	bool is_pair, shows_moves;
	struct arena arena;
};

/* An inline function is in many objects, and is still one function, with one definition. */
static void
learn_name(struct names *names, struct numbered *numbered, const struct record *record,
	   const struct profile *profile)
{
	const struct field *field = record_field(record, TAG_NAME);
	const uint32_t definition = (uint32_t)(record->hash >> 32);

	if (!field || numbered->name)
		return;

	struct name *name = map_get_text(&names->by_text, field->text);

	if (!name) {
		name = arena_array(&names->arena, 1, sizeof *name);
		name->text = arena_span(&names->arena, field->text);
		map_put_text(&names->by_text, name);
	}
	if (name->profile != profile)
		*name = (struct name){name->text, numbered->file->path, profile, definition,
				      name->is_shared};
	name->is_shared |=
	    name->definition != definition && !span_equal(name->path, numbered->file->path);
	numbered->name = name;
}

static void
learn(struct names *names, const struct record *record, const struct profile *profile, unsigned bit)
{
	struct numbered *numbered = map_get_text(&names->by_number, record->name);
	struct span path;
	uint32_t ident;

	if (record->type.kind != KIND_GCOV || !gcov_split_name(record->name, &path, &ident))
		return;
	if (!numbered) {
		numbered = *ARRAY_PUSH(names->functions) =
		    arena_alloc(&names->arena, sizeof *numbered);
		*numbered = (struct numbered){arena_span(&names->arena, record->name),
					      map_get_text(&names->files, path), .record = record};
		map_put_text(&names->by_number, numbered);
	}
	if (!numbered->file) {
		numbered->file = arena_array(&names->arena, 1, sizeof *numbered->file);
		numbered->file->path = (struct span){numbered->number.ptr, path.len};
		map_put_text(&names->files, numbered->file);
	}
	numbered->profiles |= bit;
	numbered->file->profiles |= bit;
	numbered->file->keeps_a_place |=
	    numbered->profiles == IN_BOTH && numbered->record->hash == record->hash;
	learn_name(names, numbered, record, profile);
}

/* A digest of a function's file, its position there and its control flow. */
static uint64_t
likeness_of(const struct names *names, const struct numbered *function)
{
	const struct span path = function->file->path;
	const struct field *order = record_field(function->record, TAG_ORDER);
	const size_t directory = names->shows_moves ? 0 : span_find_last(path, '/') + 1;
	const uint64_t code =
	    hash_pair(gcov_flow_checksum(function->record->hash), order ? order->place : 0);

	return hash_span(code, span_after(path, directory));
}

/*
 * In another checkout of the source, the paths of files may differ, and GCC gives static functions
 * other numbers. This pairs the functions that are left over and alike, in their order.
 */
static void
pair_checkouts(const struct names *names)
{
	struct map unpaired = {0};

	for (size_t i = names->functions.len; i-- > 0;) {
		struct numbered *function = names->functions.items[i];

		if (function->profiles == IN_FIRST && !function->file->keeps_a_place) {
			function->next = map_get_id(&unpaired, likeness_of(names, function));
			map_set_id(&unpaired, likeness_of(names, function), function);
		}
	}
	for (size_t i = 0; i < names->functions.len; i++) {
		struct numbered *function = names->functions.items[i];
		const uint64_t likeness = likeness_of(names, function);
		struct numbered *same =
		    function->profiles == IN_SECOND ? map_get_id(&unpaired, likeness) : NULL;

		if (!same || same->profiles == IN_BOTH ||
		    (same->name && function->name && same->name != function->name))
			continue;
		function->same = same;
		same->profiles = IN_BOTH;
		same->name = same->name ? same->name : function->name;
		if (same->next)
			map_set_id(&unpaired, likeness, same->next);
	}
	map_free(&unpaired);
}

static struct record *
renamed(struct names *names, const struct record *record, struct buf *scratch)
{
	const struct numbered *numbered = map_get_text(&names->by_number, record->name);
	struct record bare = *record;

	bare.nfields = 0;
	if (numbered && numbered->same)
		numbered = numbered->same;
	if (numbered)
		bare.name = numbered->number;
	if (numbered && numbered->name &&
	    (!names->shows_moves || numbered->file->profiles == IN_BOTH)) {
		scratch->len = 0;
		if (numbered->name->is_shared) {
			buf_put(scratch, numbered->file->path);
			buf_putc(scratch, ':');
		}
		buf_put(scratch, numbered->name->text);
		bare.name = buf_view(scratch);
	}
	if (names->is_pair)
		bare.hash = gcov_flow_checksum(bare.hash);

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

static void
name_functions(struct profile *profiles, size_t count, bool shows_moves)
{
	struct names names = {.is_pair = count == 2, .shows_moves = shows_moves};

	for (const struct profile *p = profiles; p < profiles + count; p++)
		for (size_t i = 0; profile_has(p, FAMILY_GCOV) && i < p->records.len; i++)
			learn(&names, p->records.items[i], p, p == profiles ? IN_FIRST : IN_SECOND);
	if (names.is_pair)
		pair_checkouts(&names);
	for (struct profile *p = profiles; p < profiles + count; p++)
		if (profile_has(p, FAMILY_GCOV))
			rename_profile(&names, p);
	free(names.functions.items);
	map_free(&names.by_text);
	map_free(&names.by_number);
	map_free(&names.files);
	arena_free(&names.arena);
}

void
name_gcov_functions(struct profile *profiles, size_t count)
{
	name_functions(profiles, count, false);
}

void
name_unmoved_gcov_functions(struct profile pair[2])
{
	name_functions(pair, 2, true);
}
