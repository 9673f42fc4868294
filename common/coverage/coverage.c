#include "coverage/coverage.h"

#include "base/cursor.h"
#include "coverage/function-record.h"
#include "coverage/line-record.h"
#include "stream/name.h"

static struct covered_file *
file_at(struct coverage *coverage, struct span path)
{
	struct covered_file *file = map_get_text(&coverage->by_path, path);

	if (file)
		return file;
	file = arena_array(&coverage->arena, 1, sizeof *file);
	file->path = (struct span){arena_string(&coverage->arena, path), path.len};
	map_put_text(&coverage->by_path, file);
	*ARRAY_PUSH(coverage->files) = file;
	return file;
}

struct input_name {
	struct span spelled, raw;
};

/* An input is packed as its count and the address of its name. */
static void
pack_inputs(struct coverage *coverage, struct buf *packed, const struct record *record)
{
	const struct field *fields = record_field(record, TAG_BY);
	uint32_t count = 0;

	while (fields && fields + count < record->fields + record->nfields &&
	       fields[count].tag == TAG_BY)
		count++;
	buf_uleb(packed, count);
	for (uint32_t i = 0; i < count; i++) {
		struct input_name *name = map_get_text(&coverage->input_names, fields[i].text);

		if (!name) {
			name = arena_alloc(&coverage->arena, sizeof *name);
			name->spelled = arena_span(&coverage->arena, fields[i].text);
			name->raw = name_raw_copy(&coverage->arena, fields[i].text);
			map_put_text(&coverage->input_names, name);
		}
		buf_uleb(packed, fields[i].value);
		buf_put(packed, (struct span){(const char *)&name, sizeof(struct input_name *)});
	}
}

/*
 * A packed line is its number, whether it has a count, the count, and lists of outcomes, entries
 * and inputs. The numbers are in ULEB128.
 */
static void
pack_line(struct coverage *coverage, struct buf *packed, const struct record *record)
{
	uint32_t nentries = 0;

	buf_uleb(packed, line_record_number(record));
	buf_uleb(packed, record->type.kind == KIND_LINE);
	buf_uleb(packed, record->heat);
	buf_uleb(packed, record->ncounts);
	for (uint32_t i = 0; i < record->ncounts; i++) {
		buf_uleb(packed, place_major(record->samples[i].place));
		buf_uleb(packed, place_minor(record->samples[i].place));
		buf_uleb(packed, record->samples[i].count);
	}
	while (nentries < record->nfields && record->fields[nentries].tag == TAG_FN)
		nentries++;
	buf_uleb(packed, nentries);
	for (uint32_t i = 0; i < nentries; i++) {
		struct span name = name_raw(&coverage->raw_name, record->fields[i].text);

		buf_uleb(packed, record->fields[i].value);
		buf_uleb(packed, name.len);
		buf_put(packed, name);
	}
	pack_inputs(coverage, packed, record);
}

bool
coverage_add(struct coverage *coverage, const struct record *record, struct error *error)
{
	if (record->type.kind == KIND_FUNCTION)
		return cov_set_add_record(&coverage->set, record, error);
	if (record->type.kind == KIND_EXCLUDED)
		cov_exclusions_add_record(
		    &file_at(coverage, name_raw(&coverage->raw_name, record->key))->excluded,
		    record);
	if (record->type.kind == KIND_FORMAT && record_has_flag(record, FLAG_BLOCK_NUMBERS))
		coverage->has_block_numbers = true;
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
	cov_files_group(&coverage->grouped, &coverage->set);
	for (size_t i = 0; i < coverage->grouped.len; i++) {
		const struct cov_file *functions = &coverage->grouped.items[i];

		file_at(coverage, functions->source->path)->functions = functions;
	}
	for (size_t i = 0; i < coverage->files.len; i++)
		cov_exclusions_settle(&coverage->files.items[i]->excluded);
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
	map_free(&coverage->by_path);
	map_free(&coverage->input_names);
	buf_free(&coverage->latest_name);
	buf_free(&coverage->raw_name);
	arena_free(&coverage->arena);
}

static void
unpack_line(struct cursor *packed, struct cov_lines *lines)
{
	const uint32_t number = (uint32_t)cur_uleb(packed);
	const bool has_count = cur_uleb(packed);
	const uint64_t count = cur_uleb(packed);

	if (has_count)
		*ARRAY_PUSH(lines->lines) = (struct cov_line){.number = number, .count = count};
	for (uint64_t left = cur_uleb(packed); left; left--) {
		struct cov_outcome *outcome = ARRAY_PUSH(lines->outcomes);

		outcome->line = number;
		outcome->column = (uint32_t)cur_uleb(packed);
		outcome->index = (uint32_t)cur_uleb(packed);
		outcome->count = cur_uleb(packed);
	}
	for (uint64_t left = cur_uleb(packed); left; left--) {
		struct cov_entry *entry = ARRAY_PUSH(lines->entries);

		entry->line = number;
		entry->count = cur_uleb(packed);
		entry->name = cur_span(packed, cur_uleb(packed));
	}
	for (uint64_t left = cur_uleb(packed); left; left--) {
		const uint64_t share = cur_uleb(packed);
		const struct span address = cur_span(packed, sizeof(struct input_name *));
		const struct input_name *name;

		memcpy(&name, address.ptr, sizeof(struct input_name *));
		*ARRAY_PUSH(lines->inputs) = (struct cov_entry){number, share, name->raw};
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
	while (cur_left(&packed))
		unpack_line(&packed, &unpacked->lines);
	unpacked->lines.keeps_uncounted = file->has_uncounted;
	cov_lines_finish(&unpacked->lines);
	unpacked->totals = cov_lines_totals(&unpacked->lines);
}

void
unpacked_file_free(struct unpacked_file *unpacked)
{
	cov_lines_free(&unpacked->lines);
	cov_segments_free(&unpacked->segments);
}
