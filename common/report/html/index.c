/* The index: a tree of directories and files, as a table with a row for each. */
#include "report/html/site.h"

/* The rows of the outline from first up to, but not including, end. */
struct subtree {
	size_t first, end;
	struct span path; /* that they all start with */
	const struct cov_totals *totals;
};

static void
put_cell(const struct page *page, struct cov_tally tally)
{
	buf_puts(page->out, "<td>");
	html_put_measure(page, tally);
	buf_puts(page->out, "</td>");
}

static void
put_coverage_cells(const struct page *page, const struct cov_totals *totals,
		   const struct cov_totals *of_tree)
{
	put_cell(page, totals->lines);
	buf_puts(page->out, "<td class=\"number\">");
	html_put_number(page->out, totals->lines.total - totals->lines.covered);
	buf_puts(page->out, "</td>");
	if (of_tree->branches.total)
		put_cell(page, totals->branches);
	if (of_tree->functions.total)
		put_cell(page, totals->functions);
	if (of_tree->conditions.total)
		put_cell(page, totals->conditions);
}

static void
put_row(const struct page *page, const struct subtree *tree, size_t index, struct span name,
	size_t depth)
{
	const struct site *site = page->site;
	const struct outline_row *row = &site->outline.rows.items[index];
	const bool has_page = row->file || (site->page_names && site->page_names[index].len);
	struct buf *out = page->out;

	buf_printf(out, "<tr data-depth=\"%zu\"", depth);
	if (!row->file)
		buf_printf(out, " class=\"directory\" id=\"D%zu\"", index);
	buf_puts(out, "><th>");
	if (has_page) {
		buf_puts(out, "<a href=\"");
		html_put_row_address(page, index);
		buf_puts(out, "\">");
	}
	buf_markup_name(out, name);
	buf_puts(out, has_page ? "</a></th>" : "</th>");
	if (site->is_heat)
		html_put_heat_cells(page, row);
	else
		put_coverage_cells(page, &row->totals, tree->totals);
	buf_puts(out, "</tr>\n");
}

/* A row shows what its path adds to that of the directory above it. */
static void
put_rows(const struct page *page, const struct subtree *tree)
{
	ARRAY(struct span) parents = {0};

	*ARRAY_PUSH(parents) = tree->path;
	for (size_t i = tree->first; i < tree->end; i++) {
		const struct outline_row *row = &page->site->outline.rows.items[i];
		struct span name = row->path;

		while (!span_skip(&name, parents.items[parents.len - 1]))
			parents.len--;
		html_put_block_boundary(page->out, i - tree->first);
		put_row(page, tree, i, name, parents.len - 1);
		if (!row->file)
			*ARRAY_PUSH(parents) = row->path;
	}
	free(parents.items);
}

static void
put_table(const struct page *page, const struct subtree *tree)
{
	struct buf *out = page->out;

	buf_puts(
	    out,
	    "<div class=\"tools\" hidden><input type=\"search\" aria-label=\"Filter files\" "
	    "placeholder=\"Path or *.c (press /)\" autocomplete=\"off\"> "
	    "<label><input type=\"checkbox\" autocomplete=\"off\" checked> By directory</label> "
	    "<output></output></div>\n"
	    "<table class=\"index sortable\" data-root=\"");
	buf_markup_name(out, page->site->outline.root);
	buf_markup_name(out, tree->path);
	buf_puts(out, "\">\n<thead><tr><th>File</th>");
	if (page->site->is_heat) {
		buf_puts(out, "<th data-falling>Samples</th>");
	} else {
		buf_puts(out, "<th>Lines</th><th class=\"number\" data-falling>Missed</th>");
		buf_puts(out, tree->totals->branches.total ? "<th>Branches</th>" : "");
		buf_puts(out, tree->totals->functions.total ? "<th>Functions</th>" : "");
		buf_puts(out, tree->totals->conditions.total ? "<th>Conditions</th>" : "");
	}
	buf_puts(out, "</tr></thead>\n<tbody>\n");
	put_rows(page, tree);
	buf_puts(out, "</tbody>\n</table>\n");
}

static void
put_unbuilt(const struct page *page)
{
	const struct cov_selection *selection = page->site->selection;
	struct buf *out = page->out;

	if (!selection->unbuilt.len)
		return;
	buf_puts(
	    out,
	    "<p class=\"notice\"><strong>Changed, but in no build, and so in no figure:</strong>");
	for (size_t i = 0; i < selection->unbuilt.len; i++) {
		buf_puts(out, "<br>\n<code>");
		buf_markup_name(out, *selection->unbuilt.items[i]);
		buf_puts(out, "</code>");
	}
	buf_puts(out, "</p>\n");
}

static void
put_subtree(const struct page *page, const struct subtree *tree)
{
	const struct outline *outline = &page->site->outline;
	struct buf *out = page->out;
	size_t files = 0;

	for (size_t i = tree->first; i < tree->end; i++)
		files += outline->rows.items[i].file != NULL;
	buf_puts(out, "<header id=\"top\">\n<h1>");
	if (tree->path.len) {
		buf_puts(out, "<a rel=\"index\" href=\"");
		html_put_address(page, SPAN("index.html"));
		buf_puts(out, "\">");
	}
	html_put_title(page);
	buf_puts(out, tree->path.len ? "</a></h1>\n<p>" : "</h1>\n<p>");
	if (page->site->is_heat) {
		html_put_amount(out, tree->totals->samples, "sample");
		buf_puts(out, " from ");
	}
	html_put_amount(out, files, "file");
	if (outline->root.len || tree->path.len) {
		buf_puts(out, " in <code>");
		buf_markup_name(out, outline->root);
		buf_markup_name(out, tree->path);
		buf_puts(out, "</code>");
	}
	buf_puts(out, "</p>\n");
	html_put_scope(page);
	buf_puts(out, "</header>\n");
	put_unbuilt(page);
	if (page->site->is_heat && !files) {
		buf_puts(out, "<p class=\"notice\">No line has samples.</p>\n");
	} else if (page->site->is_heat) {
		html_put_hot_spots(page, tree->first, tree->end);
		put_table(page, tree);
	} else if (files) {
		html_put_cards(page, tree->totals, (struct cov_tally){0});
		put_table(page, tree);
	} else if (!page->site->selection->unbuilt.len) {
		buf_puts(out, "<p class=\"notice\">There are no lines to cover.</p>\n");
	}
}

void
html_put_index(const struct page *page)
{
	const struct outline *outline = &page->site->outline;

	put_subtree(page, &(struct subtree){0, outline->rows.len, SPAN(""), &outline->totals});
}

void
html_put_directory_index(const struct page *page, size_t row)
{
	const struct outline *outline = &page->site->outline;
	const struct outline_row *directory = &outline->rows.items[row];
	struct subtree tree = {row + 1, row + 1, directory->path, &directory->totals};

	while (tree.end < outline->rows.len &&
	       span_starts(outline->rows.items[tree.end].path, tree.path))
		tree.end++;
	put_subtree(page, &tree);
}
