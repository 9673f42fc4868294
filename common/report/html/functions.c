/* The table of a file's functions. */
#include "report/html/file-view.h"

/*
 * A template can have thousands of instantiations, with names that fill a screen. Of those that
 * start on one line, this many that were called are listed, and as many that were not.
 */
enum { LISTED_INSTANTIATIONS = 5 };

/* Call this for each entry of a line in turn. seen counts them, and starts zeroed. */
static bool
is_listed(const struct site *site, const struct cov_entry *entry, struct cov_tally *seen)
{
	cov_tally_count(seen, entry->count != 0);
	return site->options->lists_all_instantiations ||
	       (entry->count ? seen->covered : seen->total - seen->covered) <=
		   LISTED_INSTANTIATIONS;
}

/* These are the prefixes of C++ and of Rust. With no such name, no demangler need be run. */
static bool
looks_mangled(struct span name)
{
	return span_starts(name, SPAN("_Z")) || span_starts(name, SPAN("_R"));
}

void
html_collect_function_names(void *context, const struct cov_lines *lines)
{
	struct site *site = context;

	for (struct cov_line_pass pass = {.lines = lines}; cov_line_pass_next(&pass);) {
		const struct cov_line *line = &pass.line;
		struct cov_tally seen = {0};

		for (uint32_t e = 0; e < line->nentries; e++) {
			const struct cov_entry *entry = &line->entries[e];

			if (is_listed(site, entry, &seen) &&
			    (site->options->demangler || looks_mangled(entry->name)))
				function_names_add(&site->names, entry->name);
		}
	}
}

static void
put_row_start(const struct file_view *view, size_t *rows, bool is_missed)
{
	html_put_block_boundary(view->out, (*rows)++);
	buf_puts(view->out, is_missed ? "<tr class=\"uncalled\"><th>" : "<tr><th>");
}

static void
put_row_end(const struct file_view *view, uint32_t line, uint64_t calls)
{
	struct buf *out = view->out;

	buf_puts(out, "</th><td class=\"number\"><a href=\"#");
	html_put_line_id(view, line);
	buf_puts(out, "\">");
	buf_decimal(out, line);
	buf_puts(out, "</a></td><td class=\"number\">");
	html_put_number(out, calls);
	buf_puts(out, "</td></tr>\n");
}

static void
put_functions_of_line(const struct file_view *view, const struct cov_line *line, size_t *rows)
{
	const struct site *site = view->page->site;
	struct buf *out = view->out;
	struct cov_tally seen = {0}, unlisted = {0};
	uint64_t unlisted_calls = 0;

	for (uint32_t i = 0; i < line->nentries; i++) {
		const struct cov_entry *entry = &line->entries[i];

		if (!is_listed(site, entry, &seen)) {
			cov_tally_count(&unlisted, entry->count != 0);
			unlisted_calls = saturating_add(unlisted_calls, entry->count);
			continue;
		}
		put_row_start(view, rows, !entry->count);
		buf_puts(out, "<code>");
		buf_markup_name(out, function_name_of(&site->names, entry->name));
		buf_puts(out, "</code>");
		put_row_end(view, line->number, entry->count);
	}
	if (unlisted.total) {
		put_row_start(view, rows, !unlisted.covered);
		buf_puts(out, "and ");
		html_put_amount(out, unlisted.total, "more instantiation");
		buf_puts(out, ", ");
		html_put_number(out, unlisted.total - unlisted.covered);
		buf_puts(out, " never called");
		put_row_end(view, line->number, unlisted_calls);
	}
}

void
html_put_functions(const struct file_view *view)
{
	const struct cov_lines *lines = &view->unpacked.lines;
	const struct cov_tally called = view->unpacked.totals.functions;
	struct buf *out = view->out;
	size_t rows = 0;

	if (!called.total)
		return;
	buf_puts(out, "<details class=\"functions\">\n<summary>");
	html_put_amount(out, called.total, "function");
	if (called.covered < called.total) {
		buf_puts(out, ", ");
		html_put_number(out, called.total - called.covered);
		buf_puts(out, " never called");
	}
	buf_puts(out, "</summary>\n<table class=\"sortable\">\n<thead><tr><th>Function</th>"
		      "<th class=\"number\">Line</th><th class=\"number\">Calls</th></tr></thead>\n"
		      "<tbody>\n");
	for (struct cov_line_pass pass = {.lines = lines}; cov_line_pass_next(&pass);)
		put_functions_of_line(view, &pass.line, &rows);
	buf_puts(out, "</tbody>\n</table>\n</details>\n");
}
