/* The page of a source file: its heading and figures, and what is wrong with its text. */
#include <pthread.h>
#include <stdio.h>

#include "report/html/file-view.h"

/* Only one thread at a time may map a file. */
static pthread_mutex_t source_lock = PTHREAD_MUTEX_INITIALIZER;

void
html_read_source(struct source_text *text, const struct site *site, const char *path,
		 struct error *error)
{
	pthread_mutex_lock(&source_lock);
	source_text_find(text, site->selection, path, error);
	pthread_mutex_unlock(&source_lock);
}

static int
compare_row_paths(const void *a, const void *b)
{
	const struct outline_row *left = a, *right = b;

	return span_compare(left->path, right->path);
}

/* Each directory of the path that has a row in the index is a link to it. */
static void
put_heading(const struct file_view *view)
{
	const struct page *page = view->page;
	const struct outline *outline = &page->site->outline;
	const struct span path = outline->rows.items[view->row].path;
	struct buf *out = view->out;
	size_t shown = 0;

	buf_puts(out, "<header>\n<nav><a rel=\"index\" href=\"");
	html_put_address(page, page->site->page_names ? SPAN("index.html") : SPAN(""));
	buf_puts(out, page->site->page_names ? "\">" : "#top\">");
	html_put_title(page);
	buf_puts(out, "</a>");
	for (size_t length = 1; length < path.len; length++) {
		const struct outline_row wanted = {.path = {path.ptr, length}};
		const struct outline_row *directory =
		    path.ptr[length - 1] == '/' ? bsearch(&wanted, outline->rows.items, view->row,
							  sizeof wanted, compare_row_paths)
						: NULL;

		if (!directory)
			continue;
		buf_puts(out, " / <a href=\"");
		html_put_row_address(page, (size_t)(directory - outline->rows.items));
		buf_puts(out, "\">");
		buf_markup_name(out, (struct span){path.ptr + shown, length - 1 - shown});
		buf_puts(out, "</a>");
		shown = length;
	}
	buf_puts(out, "</nav>\n<h1 title=\"");
	buf_markup_name(out, view->file->path);
	buf_puts(out, "\">");
	buf_markup_name(out, span_after(path, shown));
	buf_puts(out, "</h1>\n");
	html_put_scope(page);
	buf_puts(out, "</header>\n");
}

static void
put_notice(const struct file_view *view, const char *headline, const struct error *problem)
{
	buf_printf(view->out, "<p class=\"notice\"><strong>%s</strong> ", headline);
	buf_markup_name(view->out, span_of(problem->text));
	buf_puts(view->out, "</p>\n");
}

/* Reads the text, and says on the page if that fails or if it is not the text that was compiled. */
static void
read_source(struct file_view *view)
{
	struct site *site = view->page->site;
	const char *const *local_paths = site->options->local_paths;
	const char *path = local_paths && view->file->functions
			       ? local_paths[view->file->functions->source->index]
			       : view->file->path.ptr;
	/* As llvm-cov does, the drop-in ignores markers in silence. */
	const bool heeds_markers = !local_paths && !site->is_heat;
	struct error problem = {0};

	html_read_source(&view->text, site, path, &problem);
	if (failed(&problem)) {
		put_notice(view, "The source is missing, so only counts are shown.", &problem);
		site->warnings[view->row] =
		    (struct source_warning){SOURCE_UNREADABLE, xstrdup(problem.text)};
		return;
	}
	if (!source_text_fits(&view->text, path, &view->unpacked->lines, view->file->functions,
			      &problem)) {
		put_notice(view, "Counts may be beside the wrong lines.", &problem);
		site->warnings[view->row] =
		    (struct source_warning){SOURCE_CHANGED, xstrdup(problem.text)};
	} else if (heeds_markers &&
		   !cov_selection_check_markers(site->selection, path, view->text.mapping.bytes,
						&view->unpacked->lines, &problem)) {
		put_notice(view, "Excluded lines are counted.", &problem);
		site->warnings[view->row] =
		    (struct source_warning){SOURCE_UNAPPLIED, xstrdup(problem.text)};
	}
}

void
html_put_file_section(const struct page *page, size_t row)
{
	struct file_view view = {
	    .page = page,
	    .out = page->out,
	    .row = row,
	    .file = page->site->outline.rows.items[row].file,
	    .unpacked = page->site->outline.rows.items[row].unpacked,
	};

	view.id_prefix_length =
	    (size_t)(page->site->page_names ? snprintf(view.id, sizeof view.id, "L")
					    : snprintf(view.id, sizeof view.id, "F%zuL", row));
	html_find_conditions(&view);
	buf_printf(view.out, "<section id=\"F%zu\">\n", row);
	put_heading(&view);
	if (page->site->is_heat) {
		html_put_heat_cards(&view);
		read_source(&view);
		html_put_heat_listing(&view);
	} else {
		html_put_cards(page, &view.unpacked->totals, html_conditions_in_macros(&view));
		read_source(&view);
		html_put_functions(&view);
		html_put_listing(&view);
		html_put_test_groups(&view);
	}
	buf_puts(view.out, "</section>\n");
	source_text_free(&view.text);
	test_groups_free(&view.test_groups);
	free(view.conditions.items);
	map_free(&view.functions_by_number);
}
