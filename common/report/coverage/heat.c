#include "report/coverage/heat.h"

#include "base/sort.h"
#include "report/coverage/gate.h"
#include "report/text-table.h"

static int
hotter_first(const void *a, const void *b)
{
	const struct hot_spot *left = a, *right = b;

	return COMPARE(right->samples, left->samples);
}

hot_spots
hottest_lines(const struct outline_row *rows, size_t count)
{
	hot_spots spots = {0};

	for (const struct outline_row *row = rows; row < rows + count; row++) {
		for (size_t i = 0; row->file && i < row->unpacked->lines.lines.len; i++) {
			const struct cov_line *line = &row->unpacked->lines.lines.items[i];

			if (line->count)
				*ARRAY_PUSH(spots) =
				    (struct hot_spot){line->count, row, line->number, SPAN("")};
		}
	}
	sort_stable(spots.items, spots.len, sizeof *spots.items, hotter_first);
	return spots;
}

hot_spots
hottest_functions(const struct outline_row *rows, size_t count)
{
	hot_spots spots = {0};

	for (const struct outline_row *row = rows; row < rows + count; row++) {
		for (size_t i = 0; row->file && i < row->unpacked->lines.entries.len; i++) {
			const struct cov_entry *entry = &row->unpacked->lines.entries.items[i];

			if (entry->count)
				*ARRAY_PUSH(spots) =
				    (struct hot_spot){entry->count, row, entry->line, entry->name};
		}
	}
	sort_stable(spots.items, spots.len, sizeof *spots.items, hotter_first);
	return spots;
}

const struct cov_line *
hottest_line_of(const struct cov_lines *lines)
{
	const struct cov_line *hottest = lines->lines.items;

	for (size_t i = 1; i < lines->lines.len; i++)
		if (lines->lines.items[i].count > hottest->count)
			hottest = &lines->lines.items[i];
	return hottest;
}

void
buf_heat_share(struct buf *out, uint64_t samples, uint64_t total)
{
	if (samples && samples <= total / 20000)
		buf_puts(out, "<0.01");
	else
		buf_percent(out, samples, total);
	buf_putc(out, '%');
}

enum colour
heat_colour(uint64_t samples, uint64_t total)
{
	return samples > total / 10    ? COLOUR_RED
	       : samples > total / 100 ? COLOUR_YELLOW
				       : COLOUR_NONE;
}

bool
refuse_gates_on_heat(const struct coverage *coverage, const struct write_options *options,
		     struct error *error)
{
	return !gates_are_set(&options->coverage.gates) ||
	       coverage_refuse_heat(coverage, "--fail-under", error);
}
