/* prof-fmt -t table: the totals of each file and each directory. */
#include <inttypes.h>

#include "formats/shared/format.h"
#include "report/coverage/outline.h"
#include "report/labels.h"

enum { MEASURES = 4, PERCENT_WIDTH = sizeof "100.00%" - 1 };

static const char *const headings[MEASURES] = {"lines", "branches", "functions", "conditions"};

struct summary_table {
	struct output *out;
	const struct coverage *coverage;
	bool has_conditions;
	int count_width; /* the digits of the largest total */
	struct buf cell;
	struct unpacked_file file;
};

/* The width of a measure's columns, as in " 12/16  75.00%". */
static int
measure_width(const struct summary_table *table)
{
	return 2 * table->count_width + 2 + PERCENT_WIDTH;
}

static void
put_measure(struct summary_table *table, struct cov_tally tally)
{
	struct buf *out = &table->out->buf;

	table->cell.len = 0;
	buf_printf(&table->cell, "%" PRIu64 "/%" PRIu64, tally.covered, tally.total);
	buf_printf(out, "%*s ", 2 * table->count_width + 1, buf_string(&table->cell));
	table->cell.len = 0;
	buf_covered_share(&table->cell, tally);
	buf_printf(out, "%*s  ", PERCENT_WIDTH, buf_string(&table->cell));
}

/* The figures come before the name, so that a long path pushes nothing out of line. */
static void
put_figures(struct summary_table *table, const struct cov_totals *totals)
{
	put_measure(table, totals->lines);
	put_measure(table, totals->branches);
	put_measure(table, totals->functions);
	if (table->has_conditions)
		put_measure(table, totals->conditions);
}

static void
put_row(struct summary_table *table, const struct outline_row *row, bool lists_uncovered)
{
	struct buf *out = &table->out->buf;

	put_figures(table, &row->totals);
	buf_label_text(out, row->path);
	if (lists_uncovered && row->file && row->totals.lines.covered < row->totals.lines.total) {
		buf_puts(out, "  ");
		buf_uncovered_ranges(out, table->coverage, row->file, &table->file);
	}
	buf_putc(out, '\n');
	output_drain(table->out);
}

static bool
write_table(const struct coverage *coverage, const struct write_options *options,
	    struct output *out, struct error *error)
{
	if (!coverage_refuse_heat(coverage, "-t table", error))
		return false;

	struct outline outline = outline_of(coverage, false);
	const struct cov_totals *totals = &outline.totals;
	const char *selected = cov_selection_name(&coverage->selection);
	const uint64_t largest = MAX(MAX(totals->lines.total, totals->branches.total),
				     MAX(totals->functions.total, totals->conditions.total));
	struct summary_table table = {out, coverage, totals->conditions.total != 0,
				      .count_width = (int)decimal_width(largest)};

	for (size_t i = 0; i < (table.has_conditions ? MEASURES : MEASURES - 1); i++)
		buf_printf(&out->buf, "%*s  ", measure_width(&table), headings[i]);
	buf_puts(&out->buf, "file");
	if (selected)
		buf_printf(&out->buf, " in the %s", selected);
	buf_puts(&out->buf,
		 options->coverage.lists_uncovered ? ", and its uncovered lines\n" : "\n");
	for (size_t i = 0; i < outline.rows.len; i++)
		put_row(&table, &outline.rows.items[i], options->coverage.lists_uncovered);
	for (size_t i = 0; i < coverage->selection.unbuilt.len; i++) {
		put_figures(&table, &(struct cov_totals){0});
		buf_label_text(&out->buf, *coverage->selection.unbuilt.items[i]);
		buf_puts(&out->buf, "  (changed, but in no build)\n");
	}
	put_figures(&table, totals);
	buf_puts(&out->buf, outline.root.len ? "total in " : "total");
	buf_label_text(&out->buf, outline.root);
	buf_putc(&out->buf, '\n');
	outline_free(&outline);
	buf_free(&table.cell);
	unpacked_file_free(&table.file);
	return true;
}

const struct format format_coverage_table = {
    .name = "table",
    .families = FAMILY_BIT(FAMILY_COVERAGE),
    .write_coverage = write_table,
    .options = "uncovered",
};
