/* Where the time goes: the parts of the pages that differ for line+heat records. */
#include "report/coverage/heat.h"

#include <stdio.h>

#include "coverage/symbol.h"
#include "report/html/file-view.h"

enum { RANKED = 12 }; /* lines, and functions, at the top of an index */

/* Each step of the scale starts at a share of all samples. style.css has their colours. */
static const struct heat_step {
	uint32_t thousandths;
	const char *label;
} steps[] = {{0, "0"}, {1, "0.1%"}, {3, "0.3%"}, {10, "1%"}, {30, "3%"}, {100, "10%"}};

static uint64_t
all_samples(const struct page *page)
{
	return MAX(page->site->outline.totals.samples, 1);
}

/* From 1 up. */
static unsigned
step_of(const struct page *page, uint64_t samples)
{
	const uint64_t thousandths = scale_down(1000, (struct ratio){samples, all_samples(page)});
	unsigned step = COUNT_OF(steps);

	while (thousandths < steps[step - 1].thousandths)
		step--;
	return step;
}

/* The bar is full if there are as many samples as the most. */
static void
put_bar(const struct page *page, uint64_t samples, uint64_t most)
{
	buf_printf(
	    page->out, "<i class=\"bar h%u p%u\"></i>", step_of(page, samples),
	    (unsigned)scale_nearest(100, (struct ratio){samples, MAX(MAX(most, samples), 1)}));
}

static void
put_share(const struct page *page, uint64_t samples)
{
	struct buf share = {0};

	buf_heat_share(&share, samples, all_samples(page));
	buf_markup_code(page->out, buf_view(&share));
	buf_free(&share);
}

/* control.js takes the figure of a cell from its small element. */
static void
put_figures(const struct page *page, uint64_t samples)
{
	buf_puts(page->out, "<b>");
	put_share(page, samples);
	buf_puts(page->out, "</b> <small>");
	html_put_number(page->out, samples);
	buf_puts(page->out, "</small>");
}

void
html_put_heat_cells(const struct page *page, const struct outline_row *row)
{
	buf_puts(page->out, "<td class=\"heat\">");
	put_bar(page, row->totals.samples, all_samples(page));
	put_figures(page, row->totals.samples);
	buf_puts(page->out, "</td>");
}

static void
put_code(struct buf *out, struct span text)
{
	buf_puts(out, "<code>");
	buf_markup_code(out, text);
	buf_puts(out, "</code>");
}

static void
put_function_name(const struct page *page, const struct hot_spot *function)
{
	buf_puts(page->out, "<code>");
	buf_markup_name(
	    page->out, function_name_of(&page->site->names, symbol_without_file(function->symbol)));
	buf_puts(page->out, "</code>");
}

/* If the source cannot be read, the file's own page says so. */
static void
put_line_text(const struct page *page, const struct hot_spot *line)
{
	struct source_text text = {0};

	html_read_source(&text, page->site, line->row->file->path.ptr, &(struct error){0});
	put_code(page->out, span_trim(source_text_line(&text, line->line)));
	source_text_free(&text);
}

static void
put_link_start(const struct page *page, const struct hot_spot *spot)
{
	buf_puts(page->out, "<a href=\"");
	html_put_line_address(page, (size_t)(spot->row - page->site->outline.rows.items),
			      spot->line);
	buf_puts(page->out, "\" title=\"");
	html_put_amount(page->out, spot->samples, "sample");
	buf_puts(page->out, " at ");
	buf_markup_name(page->out, spot->row->path);
	buf_putc(page->out, ':');
	buf_decimal(page->out, spot->line);
	buf_puts(page->out, "\">");
}

static void
put_ranking(const struct page *page, const struct hot_spot *spots, size_t count)
{
	struct buf *out = page->out;

	buf_puts(out, "<ol class=\"ranking\">\n");
	for (const struct hot_spot *spot = spots; spot < spots + count; spot++) {
		const struct span path = spot->row->path;
		const size_t slash = span_find_last(path, '/');

		buf_puts(out, "<li>");
		put_link_start(page, spot);
		put_bar(page, spot->samples, spots->samples);
		buf_puts(out, "<b>");
		put_share(page, spot->samples);
		buf_puts(out, "</b> ");
		(spot->symbol.len ? put_function_name : put_line_text)(page, spot);
		buf_puts(out, " <span>");
		buf_markup_name(out, slash == SPAN_ABSENT ? path : span_after(path, slash + 1));
		buf_putc(out, ':');
		buf_decimal(out, spot->line);
		buf_puts(out, "</span></a></li>\n");
	}
	buf_puts(out, "</ol>\n");
}

/* Frees the spots. */
static void
put_panel(const struct page *page, const char *things, hot_spots spots)
{
	const size_t count = MIN(spots.len, RANKED);
	uint64_t together = 0;

	for (size_t i = 0; i < count; i++)
		together = saturating_add(together, spots.items[i].samples);
	if (count) {
		buf_printf(page->out, "<div><h2>Hottest %s <small>", things);
		put_share(page, together);
		buf_puts(page->out, " together</small></h2>\n");
		put_ranking(page, spots.items, count);
		buf_puts(page->out, "</div>\n");
	}
	free(spots.items);
}

void
html_put_hot_spots(const struct page *page, size_t first_row, size_t end_row)
{
	const struct outline_row *rows = page->site->outline.rows.items + first_row;

	buf_puts(page->out, "<div class=\"hot-spots\">\n");
	put_panel(page, "lines", hottest_lines(rows, end_row - first_row));
	put_panel(page, "functions", hottest_functions(rows, end_row - first_row));
	buf_puts(page->out, "</div>\n");
}

static const struct outline_row *
row_of(const struct file_view *view)
{
	return &view->page->site->outline.rows.items[view->row];
}

/* The card of the first of some spots, which it frees. */
static void
put_hottest_card(const struct file_view *view, const char *thing, hot_spots spots)
{
	const struct hot_spot *spot = spots.items;
	struct buf *out = view->out;

	if (spots.len) {
		buf_printf(out, "<div><dt>Hottest %s</dt><dd><b>", thing);
		put_share(view->page, spot->samples);
		buf_puts(out, "</b> ");
		put_link_start(view->page, spot);
		buf_puts(out, "line ");
		buf_decimal(out, spot->line);
		buf_puts(out, "</a> ");
		(spot->symbol.len ? put_function_name : put_line_text)(view->page, spot);
		buf_puts(out, "</dd></div>\n");
	}
	free(spots.items);
}

void
html_put_heat_cards(const struct file_view *view)
{
	const struct outline_row *row = row_of(view);

	buf_puts(view->out, "<dl class=\"cards\">\n<div><dt>Share of all samples</dt><dd>");
	put_bar(view->page, row->totals.samples, all_samples(view->page));
	put_figures(view->page, row->totals.samples);
	buf_puts(view->out, "</dd></div>\n");
	put_hottest_card(view, "line", hottest_lines(row, 1));
	put_hottest_card(view, "function", hottest_functions(row, 1));
	buf_puts(view->out, "</dl>\n");
}

static void
put_functions(const struct file_view *view)
{
	const hot_spots functions = hottest_functions(row_of(view), 1);

	if (functions.len) {
		buf_puts(view->out, "<details class=\"functions\">\n<summary>");
		html_put_amount(view->out, functions.len, "sampled function");
		buf_puts(view->out, "</summary>\n");
		put_ranking(view->page, functions.items, functions.len);
		buf_puts(view->out, "</details>\n");
	}
	free(functions.items);
}

static void
put_legend(struct buf *out)
{
	buf_puts(out, "<div class=\"legend\"><small>Share of all samples</small> "
		      "<span class=\"scale\">");
	for (size_t i = 0; i < COUNT_OF(steps); i++)
		buf_printf(out, "<span class=\"h%zu\">%s</span>", i + 1, steps[i].label);
	buf_puts(out, "</span> <span class=\"keys\" hidden>"
		      "<button data-key=\"h\"><kbd>h</kbd> hottest line</button> "
		      "<button data-key=\"n\"><kbd>n</kbd> next hottest</button> "
		      "<button data-key=\"p\"><kbd>p</kbd> previous</button></span></div>\n");
}

/* The share of the functions that are declared on a line. */
static void
put_function_note(const struct file_view *view, const struct cov_line *line)
{
	uint64_t samples = 0;

	for (uint32_t i = 0; i < line->nentries; i++)
		samples = saturating_add(samples, line->entries[i].count);
	if (!samples)
		return;
	buf_puts(view->out, " <em>");
	put_share(view->page, samples);
	buf_puts(view->out, " in this function</em>");
}

/* line is NULL if there is no sampled function's code on it. */
static void
put_row(struct file_view *view, uint32_t number, const struct cov_line *line, uint64_t most)
{
	const uint64_t samples = line ? line->count : 0;
	struct buf *out = view->out;
	char state[sizeof "hot h" + DECIMAL_MAX] = "cold";

	if (samples)
		snprintf(state, sizeof state, "hot h%u", step_of(view->page, samples));
	html_put_line_start(view, number, line ? state : NULL);
	buf_puts(out, "<td>");
	if (samples) {
		put_figures(view->page, samples);
		put_bar(view->page, samples, most);
	}
	buf_puts(out, "</td><td>");
	put_code(out, source_text_line(&view->text, number));
	if (line)
		put_function_note(view, line);
	buf_puts(out, "</td></tr>\n");
}

/* The samples of lines that the text does not have are still listed. */
void
html_put_heat_listing(struct file_view *view)
{
	const struct cov_lines *lines = &view->unpacked->lines;
	const struct cov_line *line = lines->lines.items, *end = line + lines->lines.len;
	const uint64_t most = hottest_line_of(lines)->count;
	uint64_t next_text = 1;

	put_functions(view);
	put_legend(view->out);
	buf_puts(view->out, "<table class=\"listing heat\">\n<thead><tr><th>Line</th>"
			    "<th>Samples</th><th>Source</th></tr></thead>\n<tbody>\n");
	for (size_t rows = 0; line < end || next_text <= view->text.lines.len; rows++) {
		const bool has_code =
		    line < end && (line->number <= next_text || next_text > view->text.lines.len);
		const uint32_t number = has_code ? line->number : (uint32_t)next_text;

		html_put_block_boundary(view->out, rows);
		put_row(view, number, has_code ? line++ : NULL, most);
		next_text = (uint64_t)number + 1;
	}
	buf_puts(view->out, "</tbody>\n</table>\n");
}
