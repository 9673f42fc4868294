/* prof-fmt -t markdown: a summary for a pull request's comment, or for a CI job's page. */
#include <inttypes.h>

#include "formats/shared/format.h"
#include "report/coverage/outline.h"
#include "report/labels.h"

enum {
	COMMENT_BYTES = 65000, /* GitHub takes 65,536 characters; a script may want to add some */
	ENDING_BYTES = 200,    /* more than all that can follow the last row */
	RANGES_BYTES = 60,     /* of one file's uncovered lines */
	UNFOLDED_ROWS = 15,    /* a longer table is folded away */
};

/*
 * Appends text as a code span, in which no markup, mention or link has any effect. The fence is
 * longer than any run of backticks inside it. A bar would end a table's cell even there. Renderers
 * disagree on an escaped bar that follows a backslash, so that one takes the stream's spelling.
 */
static void
put_code(struct buf *out, struct span raw, bool in_table)
{
	struct buf text = {0};
	size_t fence = 1;

	buf_label_text(&text, raw);
	for (size_t i = 0, run = 0; i < text.len; i++) {
		run = text.data[i] == '`' ? run + 1 : 0;
		fence = MAX(fence, run + 1);
	}
	buf_fill(out, '`', fence);
	buf_fill(out, ' ', fence > 1);
	for (size_t i = 0; i < text.len; i++)
		if (text.data[i] == '|' && in_table)
			buf_puts(out, i && text.data[i - 1] == '\\' ? "%7C" : "\\|");
		else
			buf_putc(out, text.data[i]);
	buf_fill(out, ' ', fence > 1);
	buf_fill(out, '`', fence);
	buf_free(&text);
}

static void
put_total(struct buf *out, const char *things, struct cov_tally tally)
{
	if (!tally.total)
		return;
	buf_printf(out, "| %s | ", things);
	buf_covered_share(out, tally);
	buf_printf(out, " | %" PRIu64 " | %" PRIu64 " | %" PRIu64 " |\n", tally.covered,
		   tally.total - tally.covered, tally.total);
}

static void
put_totals(struct buf *out, const struct cov_totals *totals)
{
	buf_covered_share(out, totals->lines);
	buf_puts(out, " of lines\n\n| | Coverage | Covered | Missed | Total |\n"
		      "|:--|--:|--:|--:|--:|\n");
	put_total(out, "Lines", totals->lines);
	put_total(out, "Branches", totals->branches);
	put_total(out, "Functions", totals->functions);
	put_total(out, "Conditions", totals->conditions);
}

static void
put_cell(struct buf *out, struct cov_tally tally)
{
	buf_puts(out, " | ");
	buf_covered_share(out, tally);
	if (tally.total)
		buf_printf(out, " (%" PRIu64 "/%" PRIu64 ")", tally.covered, tally.total);
}

/* The space after each comma lets the cell wrap. */
static void
put_uncovered(struct buf *out, const struct coverage *coverage, const struct covered_file *file,
	      struct unpacked_file *scratch)
{
	const size_t start = out->len;
	struct buf ranges = {0};

	buf_uncovered_ranges(&ranges, coverage, file, scratch);
	for (struct span rest = buf_view(&ranges); rest.len;) {
		if (out->len - start > RANGES_BYTES) {
			buf_puts(out, "...");
			break;
		}
		buf_put(out, span_cut(&rest, ','));
		buf_puts(out, rest.len ? ", " : "");
	}
	buf_free(&ranges);
}

static void
put_row(struct buf *out, const struct coverage *coverage, const struct outline_row *row,
	bool has_conditions, struct unpacked_file *file)
{
	buf_puts(out, "| ");
	put_code(out, row->path, true);
	put_cell(out, row->totals.lines);
	put_cell(out, row->totals.branches);
	put_cell(out, row->totals.functions);
	if (has_conditions)
		put_cell(out, row->totals.conditions);
	buf_puts(out, " | ");
	put_uncovered(out, coverage, row->file, file);
	buf_puts(out, " |\n");
}

/* The files that miss the most lines come first, so that they are the last to be left out. */
static struct keyed *
rank_files(const struct outline *outline, size_t *count)
{
	struct keyed *files = xmalloc_array(outline->rows.len, sizeof *files);

	*count = 0;
	for (size_t i = 0; i < outline->rows.len; i++) {
		struct outline_row *row = &outline->rows.items[i];
		const uint64_t missed = row->totals.lines.total - row->totals.lines.covered;

		if (row->file)
			files[(*count)++] = (struct keyed){~missed, row};
	}
	sort_keyed(files, *count);
	return files;
}

static void
put_table_heading(struct buf *out, struct span root, size_t count, bool has_conditions)
{
	if (count > UNFOLDED_ROWS)
		buf_printf(out, "\n<details><summary>%zu files</summary>\n", count);
	if (root.len) {
		buf_puts(out, "\nIn ");
		put_code(out, root, false);
		buf_puts(out, ":\n");
	}
	buf_printf(out,
		   "\n| File | Lines | Branches | Functions |%s Uncovered lines |\n"
		   "|:--|--:|--:|--:|%s:--|\n",
		   has_conditions ? " Conditions |" : "", has_conditions ? "--:|" : "");
}

/* Adds rows for as long as the whole text stays within the limit. */
static void
put_files(struct buf *out, const struct coverage *coverage, const struct outline *outline,
	  uint64_t limit)
{
	const bool has_conditions = outline->totals.conditions.total != 0;
	size_t count, listed = 0;
	struct keyed *files = rank_files(outline, &count);
	struct unpacked_file file = {0};

	for (; listed < count; listed++) {
		const size_t before = out->len;

		if (!listed)
			put_table_heading(out, outline->root, count, has_conditions);
		put_row(out, coverage, files[listed].item, has_conditions, &file);
		if (out->len + ENDING_BYTES > limit) {
			out->len = before;
			break;
		}
	}
	if (listed < count)
		buf_printf(out, "\nLeft out for lack of room: %zu of %zu files.\n", count - listed,
			   count);
	if (listed && count > UNFOLDED_ROWS)
		buf_puts(out, "\n</details>\n");
	unpacked_file_free(&file);
	free(files);
}

/* Lists the sources for as long as the whole text stays within the limit. */
static void
put_unbuilt(struct buf *out, const struct cov_selection *selection, uint64_t limit)
{
	const size_t count = selection->unbuilt.len;

	buf_puts(out, count ? "\n**Changed, but in no build:**\n\n" : "");
	for (size_t i = 0; i < count; i++) {
		const size_t before = out->len;

		buf_puts(out, "- ");
		put_code(out, *selection->unbuilt.items[i], false);
		buf_putc(out, '\n');
		if (out->len > limit) {
			out->len = before;
			buf_printf(out, "- %zu more, left out for lack of room\n", count - i);
			break;
		}
	}
}

static bool
write_markdown(const struct coverage *coverage, const struct write_options *options,
	       struct output *out, struct error *error)
{
	if (!coverage_refuse_heat(coverage, "-t markdown", error))
		return false;

	const uint64_t limit =
	    options->coverage.max_size ? options->coverage.max_size : COMMENT_BYTES;
	const char *selected = cov_selection_name(&coverage->selection);
	struct outline outline = outline_of(coverage, false);

	buf_puts(&out->buf, "### Coverage");
	if (selected)
		buf_printf(&out->buf, " of a %s", selected);
	buf_puts(&out->buf, ": ");
	if (outline.rows.len)
		put_totals(&out->buf, &outline.totals);
	else
		buf_puts(&out->buf, coverage->selection.unbuilt.len ? "no lines were built\n"
								    : "no lines to cover\n");
	put_unbuilt(&out->buf, &coverage->selection, limit / 2);
	put_files(&out->buf, coverage, &outline, limit);
	outline_free(&outline);
	return out->buf.len <= limit ||
	       fail(error, "the totals alone take %zu bytes, which is more than --max-size",
		    out->buf.len);
}

const struct format format_markdown = {
    .name = "markdown",
    .families = FAMILY_BIT(FAMILY_COVERAGE),
    .write_coverage = write_markdown,
    .options = "max-size",
};
