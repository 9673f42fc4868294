#include "coverage/coverage.h"

#include "base/cursor.h"
#include "base/sort.h"
#include "coverage/definitions.h"
#include "coverage/function-record.h"
#include "coverage/line-record.h"
#include "stream/name.h"

static struct covered_file *
file_at(struct coverage *coverage, struct span path)
{
	const struct cov_source *source = cov_set_source(&coverage->set, path);
	struct covered_file *file = map_get_text(&coverage->by_path, source->path);

	if (file)
		return file;
	file = arena_array(&coverage->arena, 1, sizeof *file);
	file->path = source->path;
	map_put_text(&coverage->by_path, file);
	*ARRAY_PUSH(coverage->files) = file;
	return file;
}

/* Packed lines are a list of these, each followed by its numbers in ULEB128. */
enum packed_item {
	PACKED_LINE, /* the items up to the next line are on this one */
	PACKED_UNCOUNTED,
	PACKED_OUTCOME,
	PACKED_THROW,
	PACKED_ENTRY,
	PACKED_INPUT,
};

struct input_name {
	struct span spelled, raw;
};

struct field_run {
	struct field *items;
	uint32_t len;
};

/* Takes the fields of one tag from the start of a record's fields, which are sorted by tag. */
static struct field_run
take_fields(struct field_run *rest, enum tag tag)
{
	struct field_run run = {rest->items, 0};

	while (run.len < rest->len && run.items[run.len].tag == tag)
		run.len++;
	if (run.len)
		*rest = (struct field_run){rest->items + run.len, rest->len - run.len};
	return run;
}

/* An input is packed as its count and the address of its name. */
static void
pack_input(struct coverage *coverage, struct buf *packed, const struct field *field)
{
	struct input_name *name = map_get_text(&coverage->input_names, field->text);

	if (!name) {
		name = arena_alloc(&coverage->arena, sizeof *name);
		name->spelled = arena_span(&coverage->arena, field->text);
		name->raw = name_raw_copy(&coverage->arena, field->text);
		map_put_text(&coverage->input_names, name);
	}
	buf_uleb(packed, PACKED_INPUT);
	buf_uleb(packed, field->value);
	buf_put(packed, (struct span){(const char *)&name, sizeof(struct input_name *)});
}

/* Either field may be NULL. Entries of one name are summed when they are unpacked. */
static void
pack_entry(struct coverage *coverage, struct buf *packed, const struct field *calls,
	   const struct field *extent)
{
	const struct span name = name_raw(&coverage->raw_name, (calls ? calls : extent)->text);
	const uint64_t columns = extent ? extent->place : 0, last_line = extent ? extent->value : 0;

	coverage->origins.has_gcc |= place_major(columns) && last_line;
	buf_uleb(packed, PACKED_ENTRY);
	buf_uleb(packed, calls ? calls->value : 0);
	buf_uleb(packed, place_major(columns));
	buf_uleb(packed, place_minor(columns));
	buf_uleb(packed, MIN(last_line, UINT32_MAX));
	buf_uleb(packed, name.len);
	buf_put(packed, name);
}

static void
pack_outcome(struct buf *packed, enum packed_item item, uint64_t place, uint64_t count)
{
	buf_uleb(packed, item);
	buf_uleb(packed, place_major(place));
	buf_uleb(packed, place_minor(place));
	buf_uleb(packed, count);
}

static int
compare_places(const void *a, const void *b)
{
	const struct field *left = a, *right = b;

	return COMPARE(left->place, right->place);
}

static void
pack_line(struct coverage *coverage, struct buf *packed, const struct record *record)
{
	struct field_run rest = {record->fields, record->nfields};
	const struct field_run calls = take_fields(&rest, TAG_FN);
	const struct field_run extents = take_fields(&rest, TAG_EXTENT);
	const struct field_run throws = take_fields(&rest, TAG_THROW);
	const struct field_run inputs = take_fields(&rest, TAG_BY);
	uint32_t next = 0;

	buf_uleb(packed, record->type.kind == KIND_LINE ? PACKED_LINE : PACKED_UNCOUNTED);
	buf_uleb(packed, line_record_number(record));
	buf_uleb(packed, record->heat);
	if (throws.len > 1)
		sort_stable(throws.items, throws.len, sizeof *throws.items, compare_places);
	for (uint32_t i = 0; i < record->ncounts; i++) {
		const struct sample *outcome = &record->samples[i];
		const bool is_throw =
		    throws.len && bsearch(&(struct field){.place = outcome->place}, throws.items,
					  throws.len, sizeof *throws.items, compare_places);

		pack_outcome(packed, is_throw ? PACKED_THROW : PACKED_OUTCOME, outcome->place,
			     outcome->count);
	}
	/* The extents are mostly in the order of the fn fields, which saves packing names twice. */
	for (uint32_t i = 0; i < calls.len; i++) {
		const bool is_next =
		    next < extents.len && span_equal(extents.items[next].text, calls.items[i].text);

		pack_entry(coverage, packed, &calls.items[i], is_next ? &extents.items[next++] : NULL);
	}
	for (; next < extents.len; next++)
		pack_entry(coverage, packed, NULL, &extents.items[next]);
	for (uint32_t i = 0; i < inputs.len; i++)
		pack_input(coverage, packed, &inputs.items[i]);
}

bool
coverage_add(struct coverage *coverage, const struct record *record, struct error *error)
{
	coverage->set.paths = &coverage->paths;
	if (record->type.kind == KIND_FUNCTION)
		return cov_set_add_record(&coverage->set, record, error);
	if (record->type.kind == KIND_EXCLUDED)
		cov_exclusions_add_record(
		    &file_at(coverage, name_raw(&coverage->raw_name, record->key))->excluded,
		    record);
	if (record->type.kind == KIND_FORMAT && record_has_flag(record, FLAG_BLOCK_NUMBERS))
		coverage->has_block_numbers = coverage->origins.has_plain_blocks = true;
	if (schema_of(record->type)->key != TEXT_LINE)
		return record->type.kind == KIND_COMMENT || record_is_fact(record) ||
		       fail(error, "expected the coverage that prof-cov writes, found a %s record",
			    type_name(record->type).text);
	/* The lines of a file mostly come together, which saves looking the file up. */
	if (!coverage->latest || !span_equal(record->name, buf_view(&coverage->latest_name))) {
		coverage->latest = file_at(coverage, name_raw(&coverage->raw_name, record->name));
		coverage->latest_name.len = 0;
		buf_put(&coverage->latest_name, record->name);
	}
	coverage->latest->has_uncounted |= record->type.kind == KIND_UNCOUNTED;
	pack_line(coverage, &coverage->latest->packed, record);
	return true;
}

void
coverage_finish(struct coverage *coverage)
{
	cov_set_number_versions(&coverage->set);
	cov_files_group(&coverage->grouped, &coverage->set);
	for (size_t i = 0; i < coverage->grouped.len; i++) {
		const struct cov_file *functions = &coverage->grouped.items[i];

		file_at(coverage, functions->source->path)->functions = functions;
	}
	for (size_t i = 0; i < coverage->files.len; i++) {
		cov_exclusions_settle(&coverage->files.items[i]->excluded);
		coverage->files.items[i]->origins = coverage->origins;
	}
	sort_by_text((void **)coverage->files.items, coverage->files.len);
}

void
coverage_free(struct coverage *coverage)
{
	for (size_t i = 0; i < coverage->files.len; i++) {
		buf_free(&coverage->files.items[i]->packed);
		cov_exclusions_free(&coverage->files.items[i]->excluded);
	}
	free(coverage->files.items);
	cov_files_free(&coverage->grouped);
	cov_set_free(&coverage->set);
	source_paths_free(&coverage->paths);
	map_free(&coverage->by_path);
	map_free(&coverage->input_names);
	buf_free(&coverage->latest_name);
	buf_free(&coverage->raw_name);
	arena_free(&coverage->arena);
}

static void
unpack_outcome(struct cursor *packed, struct cov_outcome *outcome, uint32_t line, bool is_throw)
{
	*outcome = (struct cov_outcome){.line = line, .is_throw = is_throw};
	outcome->column = (uint32_t)cur_uleb(packed);
	outcome->index = (uint32_t)cur_uleb(packed);
	outcome->count = cur_uleb(packed);
}

static void
unpack_entry(struct cursor *packed, struct cov_entry *entry, uint32_t line)
{
	*entry = (struct cov_entry){.line = line, .count = cur_uleb(packed)};
	entry->name_column = (uint32_t)cur_uleb(packed);
	entry->body_column = (uint32_t)cur_uleb(packed);
	entry->last_line = (uint32_t)cur_uleb(packed);
	entry->name = cur_span(packed, cur_uleb(packed));
}

static void
unpack_input(struct cursor *packed, struct cov_entry *input, uint32_t line)
{
	const uint64_t count = cur_uleb(packed);
	const struct span address = cur_span(packed, sizeof(struct input_name *));
	const struct input_name *name;

	memcpy(&name, address.ptr, sizeof(struct input_name *));
	*input = (struct cov_entry){.line = line, .count = count, .name = name->raw};
}

static void
unpack_lines(struct cursor *packed, struct cov_lines *lines)
{
	for (uint32_t number = 0; cur_left(packed);) {
		const enum packed_item item = (enum packed_item)cur_uleb(packed);

		switch (item) {
		case PACKED_LINE:
			number = (uint32_t)cur_uleb(packed);
			*ARRAY_PUSH(lines->lines) =
			    (struct cov_line){.number = number, .count = cur_uleb(packed)};
			break;
		case PACKED_UNCOUNTED:
			number = (uint32_t)cur_uleb(packed);
			cur_uleb(packed);
			break;
		case PACKED_OUTCOME:
		case PACKED_THROW:
			unpack_outcome(packed, ARRAY_PUSH(lines->outcomes), number, item == PACKED_THROW);
			break;
		case PACKED_ENTRY:
			unpack_entry(packed, ARRAY_PUSH(lines->entries), number);
			break;
		case PACKED_INPUT:
			unpack_input(packed, ARRAY_PUSH(lines->inputs), number);
			break;
		}
	}
}

static void
drop_excluded(struct cov_lines *lines, const struct cov_exclusions *excluded)
{
	size_t nlines = 0, noutcomes = 0;

	for (size_t i = 0; i < lines->lines.len; i++)
		if (!cov_ranges_has(&excluded->lines, lines->lines.items[i].number))
			lines->lines.items[nlines++] = lines->lines.items[i];
	lines->lines.len = nlines;
	for (size_t i = 0; i < lines->outcomes.len; i++)
		if (!cov_ranges_has(&excluded->branches, lines->outcomes.items[i].line))
			lines->outcomes.items[noutcomes++] = lines->outcomes.items[i];
	lines->outcomes.len = noutcomes;
}

void
coverage_unpack(const struct covered_file *file, struct unpacked_file *unpacked)
{
	struct error never_set = {0};
	struct cursor packed = cur_over(buf_view(&file->packed), "packed lines", &never_set);

	cov_lines_clear(&unpacked->lines);
	unpacked->segments.list.len = 0;
	unpacked->lines.keeps_uncounted = false;
	if (file->functions) {
		cov_lines_add_file(&unpacked->lines, file->functions, &unpacked->segments);
		drop_excluded(&unpacked->lines, &file->excluded);
		/*
		 * The outcomes and entries of excluded lines must go before other lines are added.
		 */
		if (cur_left(&packed))
			cov_lines_finish(&unpacked->lines);
	}
	unpack_lines(&packed, &unpacked->lines);
	unpacked->lines.keeps_uncounted = file->has_uncounted;
	cov_lines_finish(&unpacked->lines);
	cov_lines_reconcile_branches(&unpacked->lines, file->origins);
	cov_lines_group_functions(&unpacked->lines);
	unpacked->totals = cov_lines_totals(&unpacked->lines);
}

void
unpacked_file_free(struct unpacked_file *unpacked)
{
	cov_lines_free(&unpacked->lines);
	cov_segments_free(&unpacked->segments);
}
