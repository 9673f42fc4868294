#include "formats/gcov/counters.h"

/* Returns NULL if the record has no sound build field. */
static struct counted_file *
find_file(struct gcov_counters *counters, const struct record *record, struct span path)
{
	const struct field *field = record_field(record, TAG_BUILD);
	struct counted_file *file = counters->last;
	struct gcov_build build;

	if (!field)
		return NULL;
	counters->identity.len = 0;
	buf_put(&counters->identity, field->text);
	buf_putc(&counters->identity, ' ');
	buf_put(&counters->identity, path);

	const struct span identity = buf_view(&counters->identity);

	if (!file || !span_equal(file->identity, identity))
		file = map_get_text(&counters->by_identity, identity);
	if (!file && gcov_record_build(record, &build)) {
		file = arena_array(&counters->arena, 1, sizeof *file);
		file->identity = arena_span(&counters->arena, identity);
		file->path = span_after(file->identity, identity.len - path.len);
		file->build = build;
		map_put_text(&counters->by_identity, file);
		*ARRAY_PUSH(counters->files) = file;
	}
	return counters->last = file;
}

static void
add_conditions(struct counted_file *file, uint32_t ident, const struct record *record,
	       struct arena *arena)
{
	for (const struct field *f = record->fields; f < record->fields + record->nfields; f++) {
		if (f->tag != TAG_CONDITIONS)
			continue;

		const uint64_t place = place_of(ident, place_major(f->place));
		uint64_t *mask = map_get_id(&file->conditions, place);

		if (!mask)
			map_put_id(&file->conditions, place,
				   mask = arena_array(arena, 1, sizeof *mask));
		*mask |= f->value;
	}
}

bool
gcov_counters_add(struct gcov_counters *counters, const struct record *record, struct error *error)
{
	struct span path;
	uint32_t ident;

	if (!gcov_split_name(record->name, &path, &ident))
		return fail(error, "expected a name of the form PATH:NUMBER");
	if (record_field(record, TAG_BILLIONTHS))
		return fail(error, "these counters were scaled by a fraction; run prof-cov first, "
				   "and then prof-scale");

	struct counted_file *file = find_file(counters, record, path);

	if (!file)
		return fail(error, "expected a field build:VERSION,STAMP,CHECKSUM");

	struct counted_function *function = map_get_id(&file->functions, ident);

	if (!function) {
		function = arena_alloc(&counters->arena, sizeof *function);
		*function = (struct counted_function){record->hash, record->ncounts, NULL};
		map_put_id(&file->functions, ident, function);
	}
	if (function->checksums != record->hash || function->ncounts != record->ncounts)
		return fail(error,
			    "%.*s: mismatch: an earlier record has other checksums or counters",
			    SPAN_BRIEF(record->name));
	file->has_arcs |= record->ncounts != 0;
	add_conditions(file, ident, record, &counters->arena);
	if (record_heat(record) == 0)
		return true;
	if (!function->counts)
		function->counts = arena_array(&counters->arena, record->ncounts, sizeof(uint64_t));
	for (uint32_t i = 0; i < record->ncounts; i++)
		function->counts[i] = saturating_add(function->counts[i], record->counts[i]);
	return true;
}

void
gcov_counters_free(struct gcov_counters *counters)
{
	for (size_t i = 0; i < counters->files.len; i++) {
		map_free(&counters->files.items[i]->functions);
		map_free(&counters->files.items[i]->conditions);
	}
	free(counters->files.items);
	map_free(&counters->by_identity);
	buf_free(&counters->identity);
	arena_free(&counters->arena);
}
