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

/* A packed line is its number, its count, a list of outcomes and a list of entries, in ULEB128. */
static void
pack_line(struct buf *packed, const struct record *record, struct buf *scratch)
{
	uint32_t nentries = 0;

	buf_uleb(packed, line_record_number(record));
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
		struct span name = name_raw(scratch, record->fields[i].text);

		buf_uleb(packed, record->fields[i].value);
		buf_uleb(packed, name.len);
		buf_put(packed, name);
	}
}

bool
coverage_add(struct coverage *coverage, const struct record *record, struct error *error)
{
	if (record->type.kind == KIND_FUNCTION)
		return cov_set_add_record(&coverage->set, record, error);
	if (record->type.kind != KIND_LINE)
		return record->type.kind == KIND_COMMENT || record_is_fact(record) ||
		       fail(error, "expected the coverage that prof-cov writes, found a %s record",
			    type_name(record->type).text);
	/* The lines of a file mostly come together, which saves looking the file up. */
	if (!coverage->latest || !span_equal(record->name, buf_view(&coverage->latest_name))) {
		coverage->latest = file_at(coverage, name_raw(&coverage->raw_name, record->name));
		coverage->latest_name.len = 0;
		buf_put(&coverage->latest_name, record->name);
	}
	pack_line(&coverage->latest->packed, record, &coverage->raw_name);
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
	sort_by_text((void **)coverage->files.items, coverage->files.len);
}

void
coverage_free(struct coverage *coverage)
{
	for (size_t i = 0; i < coverage->files.len; i++)
		buf_free(&coverage->files.items[i]->packed);
	free(coverage->files.items);
	cov_files_free(&coverage->grouped);
	cov_set_free(&coverage->set);
	map_free(&coverage->by_path);
	buf_free(&coverage->latest_name);
	buf_free(&coverage->raw_name);
	arena_free(&coverage->arena);
}

static void
unpack_line(struct cursor *packed, struct cov_lines *lines)
{
	uint32_t number = (uint32_t)cur_uleb(packed);

	*ARRAY_PUSH(lines->lines) = (struct cov_line){.number = number, .count = cur_uleb(packed)};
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
}

void
coverage_unpack(const struct covered_file *file, struct unpacked_file *unpacked)
{
	struct error never_set = {0};
	struct cursor packed = cur_over(buf_view(&file->packed), "packed lines", &never_set);

	cov_lines_clear(&unpacked->lines);
	unpacked->segments.list.len = 0;
	while (cur_left(&packed))
		unpack_line(&packed, &unpacked->lines);
	if (file->functions)
		cov_lines_add_file(&unpacked->lines, file->functions, &unpacked->segments);
	cov_lines_finish(&unpacked->lines);
	unpacked->totals = cov_lines_totals(&unpacked->lines);
}

void
unpacked_file_free(struct unpacked_file *unpacked)
{
	cov_lines_free(&unpacked->lines);
	cov_segments_free(&unpacked->segments);
}
