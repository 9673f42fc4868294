/* The table of a file's functions. */
#include "coverage/symbol.h"
#include "report/html/file-view.h"

/*
 * A template can have thousands of instantiations, with names that fill a screen. Of those of
 * one function, this many that were called are listed, and as many that were not.
 */
enum { LISTED_INSTANTIATIONS = 5 };

/* Call this for each entry in turn. seen counts those of the current function. */
static bool
is_listed(const struct site *site, const struct cov_entry *entry, struct cov_tally *seen)
{
	if (!entry->is_further)
		*seen = (struct cov_tally){0};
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
html_collect_function_names(struct site *site, const struct cov_lines *lines)
{
	struct cov_tally seen = {0};

	for (size_t i = 0; i < lines->entries.len; i++) {
		if (!is_listed(site, &lines->entries.items[i], &seen))
			continue;

		const struct span symbol = symbol_without_file(lines->entries.items[i].name);

		if (site->options->demangler || looks_mangled(symbol))
			function_names_add(&site->names, symbol);
	}
}

static void
put_row_start(struct file_view *view, size_t *rows, bool is_missed)
{
	html_put_block_boundary(view->out, (*rows)++);
	buf_puts(view->out, is_missed ? "<tr class=\"uncalled\"><th>" : "<tr><th>");
}

static void
put_row_end(struct file_view *view, uint32_t line, uint64_t calls)
{
	struct buf *out = view->out;

	buf_puts(out, "</th><td class=\"number\"><a href=\"#");
	buf_put(out, html_line_id(view, line));
	buf_puts(out, "\">");
	buf_decimal(out, line);
	buf_puts(out, "</a></td><td class=\"number\">");
	html_put_number(out, calls);
	buf_puts(out, "</td></tr>\n");
}

static void
put_called(struct buf *out, struct cov_tally called, const char *noun)
{
	html_put_amount(out, called.total, noun);
	if (called.covered < called.total) {
		buf_puts(out, ", ");
		html_put_number(out, called.total - called.covered);
		buf_puts(out, " never called");
	}
}

/* The file that a static function was compiled in tells its copies apart. */
static void
put_name(const struct file_view *view, const struct cov_entry *entry, bool has_copies)
{
	const struct span symbol = symbol_without_file(entry->name);
	struct buf *out = view->out;

	buf_puts(out, "<code>");
	buf_markup_name(out, function_name_of(&view->page->site->names, symbol));
	buf_puts(out, "</code>");
	if (has_copies && symbol.len < entry->name.len) {
		buf_puts(out, " <small>in ");
		buf_markup_name(out, span_between(entry->name.ptr, symbol.ptr - 1));
		buf_puts(out, "</small>");
	}
}

static void
put_functions_of_line(struct file_view *view, const struct cov_line *line, size_t *rows)
{
	struct buf *out = view->out;
	struct cov_tally seen = {0}, unlisted = {0};
	uint64_t unlisted_calls = 0;

	for (uint32_t i = 0; i < line->nentries; i++) {
		const struct cov_entry *entry = &line->entries[i];
		const bool is_last = i + 1 == line->nentries || !entry[1].is_further;

		if (is_listed(view->page->site, entry, &seen)) {
			put_row_start(view, rows, !entry->count);
			put_name(view, entry, entry->is_further || !is_last);
			put_row_end(view, line->number, entry->count);
		} else {
			cov_tally_count(&unlisted, entry->count != 0);
			unlisted_calls = saturating_add(unlisted_calls, entry->count);
		}
		if (!is_last || !unlisted.total)
			continue;
		put_row_start(view, rows, !unlisted.covered);
		buf_puts(out, "and ");
		put_called(out, unlisted, "more instantiation");
		put_row_end(view, line->number, unlisted_calls);
		unlisted = (struct cov_tally){0};
		unlisted_calls = 0;
	}
}

void
html_put_functions(struct file_view *view)
{
	const struct cov_lines *lines = &view->unpacked->lines;
	const struct cov_tally functions = view->unpacked->totals.functions;
	struct cov_tally instantiations = {0};
	struct buf *out = view->out;
	size_t rows = 0;

	if (!functions.total)
		return;
	for (size_t i = 0; i < lines->entries.len; i++)
		cov_tally_count(&instantiations, lines->entries.items[i].count != 0);
	buf_puts(out, "<details class=\"functions\">\n<summary>");
	put_called(out, functions, "function");
	if (instantiations.total > functions.total) {
		buf_puts(out, " <small>(");
		put_called(out, instantiations, "instantiation");
		buf_puts(out, ")</small>");
	}
	buf_puts(out, "</summary>\n<table class=\"sortable\">\n<thead><tr><th>Function</th>"
		      "<th class=\"number\">Line</th><th class=\"number\">Calls</th></tr></thead>\n"
		      "<tbody>\n");
	for (struct cov_line_pass pass = {.lines = lines}; cov_line_pass_next(&pass);)
		put_functions_of_line(view, &pass.line, &rows);
	buf_puts(out, "</tbody>\n</table>\n</details>\n");
}
