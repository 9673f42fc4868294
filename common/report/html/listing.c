/* The table of a file's lines: each with its number, its count, its text and notes. */
#include <inttypes.h>

#include "report/html/file-view.h"

/* The largest count that fits its column in full. */
#define WIDEST_COUNT UINT64_C(9999999)

struct listing {
	struct file_view *view;
	struct cov_line_walk walk;
	bool marks_regions;
	uint32_t latest; /* the number of the last line that was listed */
	size_t rows, next_group;
	struct buf code; /* the markup of the current line's regions, if they can be marked */
};

struct span
html_line_id(struct file_view *view, uint32_t number)
{
	return span_between(view->id, print_decimal(view->id + view->id_prefix_length, number));
}

void
html_put_line_start(struct file_view *view, uint32_t number, const char *state)
{
	const struct span id = html_line_id(view, number);
	struct buf *out = view->out;

	buf_puts(out, "<tr id=\"");
	buf_put(out, id);
	if (state) {
		buf_puts(out, "\" class=\"");
		buf_puts(out, state);
	}
	if (view->page->site->selection->is_patch &&
	    cov_ranges_has(&view->file->selected->changed, number))
		buf_puts(out, "\" data-changed=\"");
	buf_puts(out, "\"><th><a href=\"#");
	buf_put(out, id);
	buf_puts(out, "\">");
	buf_put(out, span_after(id, view->id_prefix_length));
	buf_puts(out, "</a></th>");
}

static void
put_count(const struct file_view *view, uint64_t count)
{
	struct buf *out = view->out;

	if (view->page->site->options->has_binary_counts)
		count = count != 0;
	if (count <= WIDEST_COUNT) {
		html_put_number(out, count);
		return;
	}

	const char *unit = "MGTPE";
	uint64_t tenths = count / 100000;

	for (; tenths >= 10000; tenths /= 1000)
		unit++;
	buf_puts(out, "<abbr title=\"");
	html_put_number(out, count);
	buf_printf(out, "\">%" PRIu64 ".%" PRIu64 "%c</abbr>", tenths / 10, tenths % 10, *unit);
}

/* Appends a piece of a line, marked if its segment never ran. Returns whether it was marked. */
static bool
put_piece(struct buf *out, struct span piece, const struct cov_segment *segment)
{
	const struct span code = span_trim(piece);

	if (!code.len || !segment || !segment->has_count || segment->count || segment->is_gap) {
		buf_markup_code(out, piece);
		return false;
	}
	buf_markup_code(out, span_between(piece.ptr, code.ptr));
	buf_puts(out, "<mark>");
	buf_markup_code(out, code);
	buf_puts(out, "</mark>");
	buf_markup_code(out, span_between(code.ptr + code.len, piece.ptr + piece.len));
	return true;
}

/* Appends the text of a line that ran. Returns whether some region in it did not. */
static bool
put_regions(struct buf *out, struct span text, const struct cov_line_view *line)
{
	const struct cov_segment *current = line->carried;
	size_t start = 0;
	bool has_marks = false;

	for (size_t i = 0; i < line->nsegments; i++) {
		const size_t end = MAX(start, MIN(text.len, MAX(line->segments[i].column, 1) - 1));

		has_marks |= put_piece(out, (struct span){text.ptr + start, end - start}, current);
		current = &line->segments[i];
		start = end;
	}
	return put_piece(out, span_after(text, start), current) || has_marks;
}

/* Fills listing->code. Returns whether a part of the line is marked as never run. */
static bool
make_code(struct listing *listing, const struct cov_line *line, struct span text)
{
	listing->code.len = 0;
	if (!listing->marks_regions || !line->count)
		return false;
	cov_walk_to(&listing->walk, line->number);
	return put_regions(&listing->code, text, &listing->walk.line);
}

/* The class of a line's row. checks are its branches and its MC/DC conditions. */
static const char *
state_of(const struct cov_line *line, bool has_count, bool has_marks, struct cov_tally checks)
{
	if (has_count && !line->count)
		return "missed";
	if (has_marks || checks.covered < checks.total)
		return "partial";
	return has_count ? "ran" : NULL;
}

/* A line without a count mostly has no code, but a tracefile can give it branches. */
static void
put_row(struct listing *listing, const struct cov_line *line, bool has_count)
{
	struct file_view *view = listing->view;
	struct buf *out = view->out;
	const struct cov_line_groups groups =
	    cov_conditions_on(&view->unpacked->conditions, line->number, &listing->next_group);
	struct cov_tally checks = branches_of_line(line);
	const struct span text = source_text_line(&view->text, line->number);
	const bool has_marks = make_code(listing, line, text);

	cov_tally_add(&checks, groups.tally);
	html_put_block_boundary(out, listing->rows++);
	html_put_line_start(view, line->number, state_of(line, has_count, has_marks, checks));
	buf_puts(out, "<td>");
	if (has_count)
		put_count(view, line->count);
	buf_puts(out, "</td><td>");
	if (line->ninputs)
		html_put_tests_link(view, line);
	buf_puts(out, "<code>");
	if (listing->code.len)
		buf_put(out, buf_view(&listing->code));
	else
		buf_markup_code(out, text);
	buf_puts(out, "</code>");
	if (line->noutcomes) {
		if (line->count || !has_count)
			html_put_branch_hint(view, line);
		html_put_branch_details(view, line);
	}
	if (groups.len)
		html_put_decisions(view, groups);
	buf_puts(out, "</td></tr>\n");
}

/* Lists the text from the line after the last that was listed, up to and including a line. */
static void
put_plain_rows(struct listing *listing, uint64_t last)
{
	while (listing->latest < MIN(last, listing->view->text.lines.len))
		put_row(listing, &(struct cov_line){.number = ++listing->latest}, false);
}

static const char legend[] =
    "<div class=\"legend\"><span class=\"ran\">ran</span> "
    "<span class=\"partial\">partly covered</span> <span class=\"missed\">never ran</span> "
    "<span class=\"keys\" hidden>"
    "<button data-key=\"n\"><kbd>n</kbd> next uncovered</button> "
    "<button data-key=\"p\"><kbd>p</kbd> previous</button> "
    "<button data-key=\"b\"><kbd>b</kbd> next partly covered</button></span></div>\n";

/* The counts of lines that the text does not have are still listed. */
void
html_put_listing(struct file_view *view)
{
	struct cov_line_pass pass = {.lines = &view->unpacked->lines};
	struct listing listing = {
	    .view = view,
	    .walk = cov_walk_start(&view->unpacked->segments),
	    /* Line records from another build may have run what these regions did not. */
	    .marks_regions = !view->file->packed.len,
	};

	buf_puts(view->out, legend);
	buf_puts(view->out, "<table class=\"listing\">\n<thead><tr><th>Line</th><th>Count</th>"
			    "<th>Source</th></tr></thead>\n<tbody>\n");
	while (cov_line_pass_next(&pass)) {
		put_plain_rows(&listing, saturating_sub(pass.line.number, 1));
		put_row(&listing, &pass.line, pass.has_count);
		listing.latest = pass.line.number;
	}
	put_plain_rows(&listing, view->text.lines.len);
	buf_puts(view->out, "</tbody>\n</table>\n");
	buf_free(&listing.code);
}
