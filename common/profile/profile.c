/* Loads a stream into memory as a summed, sorted list of records. */
#include "profile/profile.h"

void
profile_init(struct profile *profile, enum shape_policy shapes)
{
	*profile = (struct profile){0};
	merge_init(&profile->merge, (struct merge_rules){.shapes = shapes});
}

bool
profile_add(struct profile *profile, struct record *record, struct error *error)
{
	struct span note;

	if (record->type.kind == KIND_COMMENT && comment_is(record, "file", &note))
		*ARRAY_PUSH(profile->file_notes) = arena_span(&profile->arena, note);
	return merge_add(&profile->merge, record, error);
}

static void
keep_record(void *context, struct record *record)
{
	struct profile *profile = context;

	*ARRAY_PUSH(profile->records) = record;
	if (record_is_fact(record))
		profile->facts_end = profile->records.len;
}

void
profile_finish(struct profile *profile)
{
	struct error impossible = {0}; /* only a spill can fail */

	ARRAY_RESERVE(profile->records, profile->merge.table.entries.len);
	merge_finish(&profile->merge, (struct sink){keep_record, profile}, &impossible);
}

bool
profile_read(struct profile *profile, enum shape_policy shapes, struct reader *reader)
{
	profile_init(profile, shapes);
	for (struct record *record; (record = reader_next(reader));)
		if (!profile_add(profile, record, reader->error))
			return reader_blame(reader);
	if (failed(reader->error))
		return false;
	profile_finish(profile);
	return true;
}

void
profile_free(struct profile *profile)
{
	merge_free(&profile->merge);
	free(profile->records.items);
	free(profile->file_notes.items);
	arena_free(&profile->arena);
	name_pool_free(&profile->names);
}

const struct record *
profile_format(const struct profile *profile, enum family family)
{
	static const struct record none = {.type.kind = KIND_FORMAT};

	for (size_t i = 0; i < profile->records.len; i++) {
		const struct record *record = profile->records.items[i];

		if (record->type.kind == KIND_FORMAT &&
		    schema_of(record->described)->family == family)
			return record;
		if (span_bytes(record->name)[0] > '-')
			break;
	}
	return &none;
}
