#include "lines.h"

#include <inttypes.h>

#include "coverage/coverage.h"
#include "report/text-table.h"
#include "stream/name.h"

/* In the order of the report, which puts bad news first. */
enum line_status { LINE_LOST, LINE_UNTESTED, LINE_GAINED, LINE_GONE, LINE_SAME };

static const struct {
	const char *word;
	enum colour colour;
} statuses[LINE_SAME] = {
    [LINE_LOST] = {"lost", COLOUR_RED},
    [LINE_UNTESTED] = {"untested", COLOUR_YELLOW},
    [LINE_GAINED] = {"gained", COLOUR_GREEN},
    [LINE_GONE] = {"gone", COLOUR_NONE},
};

struct line_row {
	struct span path;
	uint32_t number;
	bool has_code[SIDES];
	uint64_t counts[SIDES];
};

struct comparison {
	struct coverage coverages[SIDES];
	struct unpacked_file unpacked[SIDES];
	ARRAY(struct line_row) rows[LINE_SAME];
	size_t shared_files;
};

static enum line_status
status_of(const struct line_row *row)
{
	if (row->counts[AFTER])
		return row->counts[BEFORE] ? LINE_SAME : LINE_GAINED;
	if (row->counts[BEFORE])
		return row->has_code[AFTER] ? LINE_LOST : LINE_GONE;
	return row->has_code[BEFORE] ? LINE_SAME : LINE_UNTESTED;
}

static void
compare_lines(struct comparison *comparison, struct span path)
{
	size_t next[SIDES] = {0};

	for (;;) {
		struct line_row row = {.path = path, .number = UINT32_MAX};
		const struct cov_line *lines[SIDES];

		for (enum side side = BEFORE; side < SIDES; side++) {
			const struct cov_lines *all = &comparison->unpacked[side].lines;

			lines[side] =
			    next[side] < all->lines.len ? &all->lines.items[next[side]] : NULL;
			if (lines[side])
				row.number = MIN(row.number, lines[side]->number);
		}
		if (!lines[BEFORE] && !lines[AFTER])
			return;
		for (enum side side = BEFORE; side < SIDES; side++) {
			if (!lines[side] || lines[side]->number != row.number)
				continue;
			row.has_code[side] = true;
			row.counts[side] = lines[side]->count;
			next[side]++;
		}

		const enum line_status status = status_of(&row);

		if (status != LINE_SAME)
			*ARRAY_PUSH(comparison->rows[status]) = row;
	}
}

static void
compare_files(struct comparison *comparison)
{
	const struct coverage *before = &comparison->coverages[BEFORE],
			      *after = &comparison->coverages[AFTER];
	size_t next[SIDES] = {0};

	while (next[BEFORE] < before->files.len || next[AFTER] < after->files.len) {
		int order = next[BEFORE] < before->files.len ? -1 : 1;
		struct span path = {0};

		if (order < 0 && next[AFTER] < after->files.len)
			order = span_compare(before->files.items[next[BEFORE]]->path,
					     after->files.items[next[AFTER]]->path);
		comparison->shared_files += order == 0;
		for (enum side side = BEFORE; side < SIDES; side++) {
			cov_lines_clear(&comparison->unpacked[side].lines);
			if (side == BEFORE ? order > 0 : order < 0)
				continue;

			const struct covered_file *file =
			    comparison->coverages[side].files.items[next[side]++];

			coverage_unpack(file, &comparison->unpacked[side]);
			path = file->path;
		}
		compare_lines(comparison, path);
	}
	if (before->files.len && after->files.len && !comparison->shared_files)
		warn("A and B have no source file in common; prof-remap --prefix rewrites paths");
}

static void
list_rows(const struct comparison *comparison, uint64_t top, struct output *out)
{
	struct text_table table;
	struct buf place = {0};

	text_table_start(&table, out, "status\tA\tB\tline", top);
	for (enum line_status status = LINE_LOST; status < LINE_SAME; status++) {
		for (size_t i = 0; i < comparison->rows[status].len && table.room; i++) {
			const struct line_row *row = &comparison->rows[status].items[i];

			text_table_word(&table, statuses[status].word);
			for (enum side side = BEFORE; side < SIDES; side++)
				if (row->has_code[side])
					text_table_count(&table, row->counts[side]);
				else
					text_table_word(&table, "-");
			place.len = 0;
			name_encode(&place, row->path);
			buf_printf(&place, ":%" PRIu32, row->number);
			text_table_end_row(&table, buf_view(&place), statuses[status].colour);
		}
	}
	text_table_finish(&table);
	buf_free(&place);
}

void
report_lines(const struct profile pair[SIDES], uint64_t top, bool tells_totals, struct output *out,
	     struct error *error)
{
	struct comparison comparison = {0};

	for (enum side side = BEFORE; side < SIDES; side++) {
		for (size_t i = 0; i < pair[side].records.len && !failed(error); i++)
			coverage_add(&comparison.coverages[side], pair[side].records.items[i],
				     error);
		coverage_finish(&comparison.coverages[side]);
	}
	if (!failed(error)) {
		compare_files(&comparison);
		list_rows(&comparison, top, out);
		output_flush(out);
		if (tells_totals)
			inform("%zu lost, %zu untested, %zu gained, %zu gone",
			       comparison.rows[LINE_LOST].len, comparison.rows[LINE_UNTESTED].len,
			       comparison.rows[LINE_GAINED].len, comparison.rows[LINE_GONE].len);
	}
	for (enum side side = BEFORE; side < SIDES; side++) {
		unpacked_file_free(&comparison.unpacked[side]);
		coverage_free(&comparison.coverages[side]);
	}
	for (enum line_status status = LINE_LOST; status < LINE_SAME; status++)
		free(comparison.rows[status].items);
}
