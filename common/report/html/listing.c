/* The table of a file's lines: each with its number, its count, its text and notes. */
#include <inttypes.h>

#include "report/html/file-view.h"

/* The largest count that fits its column in full. */
#define WIDEST_COUNT UINT64_C(9999999)

struct listing {
	struct file_view *view;
	struct cov_line_walk walk;
	bool marks_regions;
	size_t rows, next_decision;
	struct buf code; /* the markup of the current line's text */
};

void
html_put_line_id(const struct file_view *view, uint32_t number)
{
	if (!view->page->site->page_names) {
		buf_putc(view->out, 'F');
		buf_decimal(view->out, view->row);
	}
	buf_putc(view->out, 'L');
	buf_decimal(view->out, number);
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
make_code(struct listing *listing, uint32_t number, const struct cov_line *line)
{
	const struct span text = text_of_line(listing->view, number);

	listing->code.len = 0;
	if (!listing->marks_regions || !line || !line->count) {
		buf_markup_code(&listing->code, text);
		return false;
	}
	cov_walk_to(&listing->walk, number);
	return put_regions(&listing->code, text, &listing->walk.line);
}

/* Takes the decisions that start on a line, and adds their conditions to the tally. */
static void
take_decisions(struct listing *listing, uint32_t number, struct cov_tally *conditions)
{
	const struct file_view *view = listing->view;

	for (; listing->next_decision < view->decisions.len; listing->next_decision++) {
		const struct decision_view *next = &view->decisions.items[listing->next_decision];

		if (next->decision->range.line > number)
			break;
		cov_tally_add(conditions, next->conditions);
	}
}

/* line is NULL for a line without code. */
static void
put_row(struct listing *listing, uint32_t number, const struct cov_line *line)
{
	const struct file_view *view = listing->view;
	struct buf *out = view->out;
	const size_t first_decision = listing->next_decision;
	struct cov_tally checks = line ? branches_of_line(line) : (struct cov_tally){0};
	const bool has_marks = make_code(listing, number, line);

	take_decisions(listing, number, &checks);
	html_put_block_boundary(out, listing->rows++);
	buf_puts(out, "<tr id=\"");
	html_put_line_id(view, number);
	if (line && !line->count)
		buf_puts(out, "\" class=\"missed");
	else if (line)
		buf_puts(out, has_marks || checks.covered < checks.total ? "\" class=\"partial"
									 : "\" class=\"ran");
	buf_puts(out, "\"><th><a href=\"#");
	html_put_line_id(view, number);
	buf_puts(out, "\">");
	buf_decimal(out, number);
	buf_puts(out, "</a></th><td>");
	if (line)
		put_count(view, line->count);
	buf_puts(out, "</td><td><code>");
	buf_put(out, buf_view(&listing->code));
	buf_puts(out, "</code>");
	if (line && line->noutcomes) {
		html_put_branch_hint(view, line);
		html_put_branch_details(view, line);
	}
	for (size_t i = first_decision; i < listing->next_decision; i++)
		html_put_decision(view, &view->decisions.items[i]);
	buf_puts(out, "</td></tr>\n");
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
	const struct cov_lines *lines = &view->unpacked.lines;
	const struct cov_line *line = lines->lines.items, *end = line + lines->lines.len;
	struct listing listing = {
	    .view = view,
	    .walk = cov_walk_start(&view->unpacked.segments),
	    /* Line records from another build may have run what these regions did not. */
	    .marks_regions = !view->file->packed.len,
	};

	buf_puts(view->out, legend);
	buf_puts(view->out, "<table class=\"listing\">\n<thead><tr><th>Line</th><th>Count</th>"
			    "<th>Source</th></tr></thead>\n<tbody>\n");
	for (uint32_t number = 1; number <= view->text.lines.len; number++) {
		for (; line < end && line->number < number; line++)
			put_row(&listing, line->number, line);
		put_row(&listing, number, line < end && line->number == number ? line++ : NULL);
	}
	for (; line < end; line++)
		put_row(&listing, line->number, line);
	buf_puts(view->out, "</tbody>\n</table>\n");
	buf_free(&listing.code);
}
