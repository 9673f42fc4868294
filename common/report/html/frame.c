/* The parts that every page has: its start and end, links, numbers and bars. */
#include <ctype.h>

#include "report/assets.h"
#include "report/html/site.h"

/* Bars get their lengths from classes, because Jenkins serves pages with inline styles banned. */
void
html_put_style_sheet(struct buf *out, const struct html_options *options)
{
	buf_asset(out, asset_html_style_css);
	buf_printf(out, "\ncode { tab-size: %u; }\n", options->tab_size);
	for (unsigned percent = 0; percent <= 100; percent++)
		buf_printf(out, ".p%u { --share: %u%%; }\n", percent, percent);
}

void
html_put_address(const struct page *page, struct span name)
{
	for (size_t i = 0; i < page->name.len; i++)
		if (page->name.ptr[i] == '/')
			buf_puts(page->out, "../");
	for (size_t i = 0; i < name.len; i++) {
		const uint8_t byte = span_bytes(name)[i];

		if (byte < 0x80 && (isalnum(byte) || strchr("/._-", byte)))
			buf_putc(page->out, name.ptr[i]);
		else
			buf_printf(page->out, "%%%02X", byte);
	}
}

/* A directory without a page is found by its row in the index. */
void
html_put_row_address(const struct page *page, size_t row)
{
	const struct span *names = page->site->page_names;

	if (names && names[row].len) {
		html_put_address(page, names[row]);
		return;
	}
	if (names)
		html_put_address(page, SPAN("index.html"));
	buf_printf(page->out, "#%c%zu", page->site->outline.rows.items[row].file ? 'F' : 'D', row);
}

void
html_put_line_address(const struct page *page, size_t row, uint32_t line)
{
	const struct span *names = page->site->page_names;

	if (!names || !span_equal(names[row], page->name))
		html_put_row_address(page, row);
	buf_puts(page->out, names ? "#L" : "L");
	buf_decimal(page->out, line);
}

void
html_put_title(const struct page *page)
{
	const char *title = page->site->options->title;
	const char *selected = cov_selection_name(page->site->selection);
	const bool is_heat = page->site->is_heat;

	if (title && *title) {
		buf_markup_name(page->out, span_of(title));
		if (selected)
			buf_puts(page->out, is_heat ? ": samples" : ": coverage");
	} else {
		buf_puts(page->out, is_heat ? "Where the time goes" : "Coverage");
	}
	if (selected)
		buf_printf(page->out, " %s a %s", is_heat ? "in" : "of", selected);
}

void
html_put_scope(const struct page *page)
{
	if (page->site->selection->is_patch)
		buf_puts(page->out,
			 "<p>Only the lines that the patch adds or changes are counted.</p>\n");
	else if (cov_selection_name(page->site->selection))
		buf_printf(page->out, "<p>Only a part of the %s is counted.</p>\n",
			   page->site->is_heat ? "profile" : "coverage");
}

void
html_put_page_start(const struct page *page, struct span subject)
{
	struct buf *out = page->out;

	buf_puts(out, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
		      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
		      "<title>");
	buf_markup_name(out, subject);
	buf_puts(out, subject.len ? " &middot; " : "");
	html_put_title(page);
	buf_puts(out, "</title>\n");
	if (page->site->page_names) {
		buf_puts(out, "<link rel=\"stylesheet\" href=\"");
		html_put_address(page, SPAN("style.css"));
		buf_puts(out, "\">\n");
	} else {
		buf_puts(out, "<style>\n");
		html_put_style_sheet(out, page->site->options);
		buf_puts(out, "</style>\n");
	}
	buf_puts(out, "</head>\n<body>\n<main>\n");
}

void
html_put_page_end(const struct page *page)
{
	const char *created = page->site->options->created;
	struct buf *out = page->out;

	buf_puts(out, "</main>\n<footer>Made by " PACKAGE_NAME " " PACKAGE_VERSION);
	if (created)
		buf_printf(out, " from a profile of %s", created);
	buf_puts(out, "</footer>\n");
	if (page->site->page_names) {
		buf_puts(out, "<script src=\"");
		html_put_address(page, SPAN("control.js"));
		buf_puts(out, "\">");
	} else {
		buf_puts(out, "<script>\n");
		buf_asset(out, asset_html_control_js);
	}
	buf_puts(out, "</script>\n</body>\n</html>\n");
}

void
html_put_number(struct buf *out, uint64_t number)
{
	char digits[DECIMAL_MAX];
	const char *end = print_decimal(digits, number);

	for (const char *digit = digits; digit < end; digit++) {
		if (digit > digits && (end - digit) % 3 == 0)
			buf_putc(out, ',');
		buf_putc(out, *digit);
	}
}

void
html_put_amount(struct buf *out, uint64_t number, const char *noun)
{
	html_put_number(out, number);
	buf_printf(out, " %s%s", noun, number == 1 ? "" : "s");
}

void
html_put_measure(const struct page *page, struct cov_tally tally)
{
	const struct html_options *options = page->site->options;
	struct buf *out = page->out;

	if (!tally.total) {
		buf_puts(out, "<b class=\"none\">&ndash;</b>");
		return;
	}

	const double percent = 100 * (double)tally.covered / (double)tally.total;

	buf_printf(out, "<i class=\"%s p%u\"></i><b>",
		   percent >= options->high_percent  ? "high"
		   : percent >= options->low_percent ? "fair"
						     : "low",
		   (unsigned)(100 * tally.covered / tally.total));
	buf_covered_share(out, tally);
	buf_puts(out, "</b> <small>");
	html_put_number(out, tally.covered);
	buf_putc(out, '/');
	html_put_number(out, tally.total);
	buf_puts(out, "</small>");
}

static void
put_card(const struct page *page, const char *things, struct cov_tally tally)
{
	if (!tally.total)
		return;
	buf_printf(page->out, "<div><dt>%s</dt><dd>", things);
	html_put_measure(page, tally);
	buf_puts(page->out, "</dd></div>\n");
}

void
html_put_cards(const struct page *page, const struct cov_totals *totals, struct cov_tally in_macros)
{
	buf_puts(page->out, "<dl class=\"cards\">\n");
	put_card(page, "Lines", totals->lines);
	put_card(page, "Branches", totals->branches);
	put_card(page, "Functions", totals->functions);
	put_card(page, "MC/DC conditions", totals->conditions);
	put_card(page, "MC/DC in macros", in_macros);
	buf_puts(page->out, "</dl>\n");
}

void
html_put_block_boundary(struct buf *out, size_t rows_so_far)
{
	if (rows_so_far && rows_so_far % ROWS_PER_BLOCK == 0)
		buf_puts(out, "</tbody><tbody>\n");
}
